package reading

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

func (c *copier) copyCode(to, n *html.Node) {
	code := element(atom.Code)
	if n.DataAtom == atom.Pre && !c.inCell {
		code = element(atom.Pre, "class", languageClass(n))
	}
	c.inCode = true
	c.wrap(to, n, code)
	c.inCode = false
}

// copyCodeLine copies an element inside code, where highlighters wrap each line in one.
func (c *copier) copyCodeLine(to, n *html.Node) {
	if n.DataAtom == atom.Button {
		return
	}
	c.copyChildren(to, n)
	if last := to.LastChild; page.IsBlock(n) && last != nil && !strings.HasSuffix(last.Data, "\n") {
		appendText(to, "\n")
	}
}

// languageClass returns the class, such as language-go, that names pre's language.
func languageClass(pre *html.Node) string {
	classes := page.Attr(pre, "class")
	if page.Is(pre.FirstChild, atom.Code) {
		classes += " " + page.Attr(pre.FirstChild, "class")
	}
	const maxLength = 30
	for class := range strings.FieldsSeq(classes) {
		if strings.HasPrefix(class, "language-") && len(class) <= maxLength {
			return text.Visible(class)
		}
	}
	return ""
}
