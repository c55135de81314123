// natural has types only for its indexes.
declare module 'natural/lib/natural/stemmers/porter_*' {
  const stemmer: { stem(word: string): string };
  export default stemmer;
}
