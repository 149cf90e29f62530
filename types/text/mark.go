package text

// CutMark stands wherever a part of a text is left out of a result: at the end
// of a text that goes on, and at the start of its continuation. A text that
// holds it is not whole, so no change may send it.
const CutMark = "[itda:cut]"
