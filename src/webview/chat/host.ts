import type { ChatRequest, ChatUpdate } from '../../protocol/webview-chat';
import { connect } from '../shared/channel';

export const { ask, listen } = connect<ChatRequest, ChatUpdate>();
