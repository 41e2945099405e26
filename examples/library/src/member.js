export function mayBorrow(booksHeld) {
  return booksHeld < 5;
}
