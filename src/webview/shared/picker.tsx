import type { VNode } from 'preact';
import { Icon } from './buttons';

interface PickerProps {
  label: string;
  icon: string;
  value: string;
  options: { value: string; label: string }[];
  onPick: (value: string) => void;
}

/** A native select, which shows `value` until its owner gives it another. */
export function Picker({ label, icon, value, options, onPick }: PickerProps): VNode {
  return (
    <span class="picker" title={label}>
      <Icon name={icon} />
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => {
          const picked = currentTarget.value;
          currentTarget.value = value;
          onPick(picked);
        }}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}
