import type { JSX } from "preact";

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  choices: readonly Value[];
  /** What the empty choice is called, if there is one. */
  any?: string;
  onChoose: (value: Value) => void;
}

export function Select<Value extends string>(props: SelectProps<Value>): JSX.Element {
  const { label, value, choices, any, onChoose } = props;
  return (
    <label>
      {label}
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChoose(event.currentTarget.value as Value)}
      >
        {any && <option value="">{any}</option>}
        {choices.map((choice) => (
          <option value={choice} key={choice}>
            {choice}
          </option>
        ))}
      </select>
    </label>
  );
}
