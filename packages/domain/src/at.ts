/** The member that the caller knows to be there. */
export function at<Value>(values: ArrayLike<Value>, index: number): Value {
  const value = values[index];
  if (value === undefined) throw new RangeError(`No member ${index} among ${values.length}.`);
  return value;
}
