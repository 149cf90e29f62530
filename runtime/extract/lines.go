package extract

import (
	"bytes"
	"slices"

	"github.com/itda-go/itda/types/jsontree"
)

// linesData returns the values of an answer that has one JSON value on each line.
func (a *Answer) linesData() (jsontree.Value, error) {
	var lines [][]byte
	for line := range bytes.Lines(bytes.TrimPrefix(a.body, []byte(byteOrderMark))) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	// As one list, the whole answer is held to the limits on JSON.
	return parseJSON(slices.Concat([]byte("["), bytes.Join(lines, []byte(",")), []byte("]")), "")
}
