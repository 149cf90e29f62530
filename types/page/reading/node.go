package reading

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// element makes an element with attributes, given as names and values. Those
// with no value are left out.
func element(tag atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			n.Attr = append(n.Attr, html.Attribute{Key: attributes[i], Val: attributes[i+1]})
		}
	}
	return n
}

func appendText(to *html.Node, s string) {
	to.AppendChild(&html.Node{Type: html.TextNode, Data: s})
}

func isBlank(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.DataAtom != atom.Br && (child.Type != html.TextNode || strings.TrimSpace(child.Data) != "") {
			return false
		}
	}
	return true
}

// oneLine returns a label as it is shown.
func oneLine(s string) string { return strings.Join(strings.Fields(text.Visible(s)), " ") }

func holdsAtMost(n *html.Node, nodes int) bool {
	for range n.Descendants() {
		if nodes--; nodes < 0 {
			return false
		}
	}
	return true
}

func elementBefore(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}

func elementAfter(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

func isOnlyElement(n *html.Node) bool {
	return elementBefore(n) == nil && elementAfter(n) == nil
}

// joinTexts makes one text of each run of them. The converter would do it in
// time that grows with the square of the run.
func joinTexts(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type != html.TextNode {
			joinTexts(child)
			continue
		}
		run := []string{child.Data}
		for child.NextSibling != nil && child.NextSibling.Type == html.TextNode {
			run = append(run, child.NextSibling.Data)
			n.RemoveChild(child.NextSibling)
		}
		child.Data = strings.Join(run, "")
	}
}
