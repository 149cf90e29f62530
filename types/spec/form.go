package spec

import (
	"strings"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
)

// FormAndButton returns the selector and the button of v.Op's [Form], with their
// placeholders filled in. A value stays text in the selector's string.
func (v Values) FormAndButton() (selector, button string) {
	fill := func(template string, escape func(string) string) string {
		var filled strings.Builder
		for piece, isName := range pathPieces(template) {
			if isName {
				piece = escape(jsontree.Text(v.lookup(piece, 0)))
			}
			filled.WriteString(piece)
		}
		return filled.String()
	}
	return fill(v.Op.Form.Selector, css.Escape), fill(v.Op.Form.Button, func(s string) string { return s })
}
