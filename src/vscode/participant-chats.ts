import * as vscode from 'vscode';
import type { Fix } from '../base/problem';
import { withLead } from '../protocol/events';
import type { Evidence } from '../protocol/evidence';
import { sessionOf, textOf, type TurnMetadata } from './chat-history';
import { inform, signalOf } from './dialogs';
import type { EditorHost } from './editor-host';
import { pickedModel } from './picked-model';
import type { ReceiptFeed } from './receipt-feed';
import { attachmentsOfRequest } from './references';
import { ReplyWriter, sendToParticipant } from './reply-writer';

/** A message that met a problem and got no reply. */
interface Waiting {
  text: string;
  session: string;
  /** Absent if it never reached the log. */
  turn?: string;
  beganChat: boolean;
}

/** Runs the turns of every chat with `@sunwell` in this window. */
export class ParticipantChats {
  private lastSession?: string;
  private waiting?: Waiting;

  constructor(
    private readonly host: EditorHost,
    private readonly receipts: ReceiptFeed,
  ) {}

  async answer(
    request: vscode.ChatRequest,
    context: vscode.ChatContext,
    stream: vscode.ChatResponseStream,
    token: vscode.CancellationToken,
  ): Promise<vscode.ChatResult> {
    const core = await this.host.core();
    const text = textOf(request);
    const known = sessionOf(context, () => core.newSession());
    const retried = this.takeWaiting(text, known);
    const session = known ?? retried?.session ?? core.newSession();
    if (!known && !retried && this.lastSession) core.endSession(this.lastSession);
    if (session !== this.lastSession) void core.preload({ withoutChatModel: true });
    this.lastSession = session;

    const signal = signalOf(token);
    const reply = new ReplyWriter(this.host, stream, signal);
    const metadata: TurnMetadata = { session, choices: [] };
    let turn = retried?.turn;
    let mode = '';
    const prompts: Evidence[] = [];
    let isAnswered = false;

    const attachments = await attachmentsOfRequest(request, (message) => reply.aside('warning', message));
    this.receipts.openReply(session);
    for await (const event of core.runTurn(
      session,
      { text, attachments, retryOf: turn, model: pickedModel(request.model) },
      signal,
    )) {
      switch (event.type) {
        case 'session':
          this.lastSession = metadata.session = event.session;
          break;
        case 'accepted':
          ({ turn, mode } = event);
          if (!event.modeChanged) break;
          reply.note('arrow-swap', `Switched to ${mode} mode.`);
          if (mode === 'general' || core.modeStatus().isLocked) break;
          metadata.choices = [{ label: `Lock ${mode} mode`, command: `/mode ${mode}` }];
          break;
        case 'prompt':
          prompts.push(event.evidence);
          break;
        case 'attached':
          reply.aside('attach', `Sent with: ${event.labels.join(' · ')}`);
          break;
        case 'tool':
          reply.aside('tools', `Looked at: ${event.label}`);
          break;
        case 'progress':
          reply.progress(event.text);
          break;
        case 'warning':
          reply.problem('warning', event.problem, (fix) => this.fixForNextTime(fix));
          break;
        case 'text':
          if (event.place) reply.place(event.place);
          else reply.modelText(event.text);
          break;
        case 'result':
          reply.result(event.result);
          metadata.choices = event.result.choices ?? [];
          break;
        case 'done':
          isAnswered = !event.cancelled;
          break;
        case 'error': {
          const waiting = { text, session: metadata.session, turn, beganChat: !known };
          this.waiting = waiting;
          reply.problem('error', withLead(event), (fix) => this.fixAndAskAgain(fix, waiting));
          if (turn && event.problem.fix)
            reply.note('history', 'Your message is kept, so there is no need to retype it.');
        }
      }
    }

    const evidence = prompts.at(-1);
    if (evidence) metadata.turn = turn;
    if (isAnswered && evidence && turn) {
      reply.evidence(mode, evidence, prompts);
      this.host.offerLearningPartsOnce();
      await this.receipts.linger(turn, signal);
    }
    reply.receipts(await this.receipts.closeReply(session, turn));
    if (evidence?.summary && metadata.choices.length === 0) {
      metadata.choices = [{ label: 'Show how you answer me, and why', command: '/identity' }];
    }
    return { metadata };
  }

  /** The Chat view itself shows which thumb was pressed. */
  async rate({ result, kind }: vscode.ChatResultFeedback): Promise<void> {
    const { session, turn } = (result.metadata ?? {}) as Partial<TurnMetadata>;
    const verdict = kind === vscode.ChatResultFeedbackKind.Helpful ? 'up' : 'down';
    if (session && turn) await this.host.confirmAndAct({ type: 'rate-reply', session, turn, verdict });
  }

  /** The same text again is a retry. VS Code's own Retry drops the failed turn, and with a first turn the session. */
  private takeWaiting(text: string, session: string | undefined): Waiting | undefined {
    const { waiting } = this;
    this.waiting = undefined;
    const isSameChat = session ? session === waiting?.session : waiting?.beganChat;
    return isSameChat && waiting?.text === text ? waiting : undefined;
  }

  private async fixAndAskAgain(fix: Fix, waiting: Waiting): Promise<void> {
    // A download takes a while, and the user may have moved on to another question.
    if (!(await this.host.fix(fix)) || this.waiting !== waiting) return;
    await sendToParticipant(waiting.text);
  }

  private async fixForNextTime(fix: Fix): Promise<void> {
    if (await this.host.fix(fix)) inform('Done. That holds from your next message on.');
  }
}
