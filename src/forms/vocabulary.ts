// Names that programmers give to fields, whatever the language of the site (model-labelled).

export const QUERY_NAME =
  /query|keyword|(?<![a-z])terms?(?![a-z])|^(?:q|s|k|w|p|qs|qt|kw|wd|key|text|words?|str|what)$/;

/** Boxes that lead somewhere, and search nothing. */
export const DESTINATION = /^(?:page(?: ?(?:no|num|number))?|urls?(?:\[\])?|link)$/;
