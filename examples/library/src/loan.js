export function dueDay(startDay) {
  return startDay + 14;
}
