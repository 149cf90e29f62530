package page

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// Buttons returns the elements that are no links, and yet name an address for a
// script to open or to show in a dialog. Each has the role [Button], since nothing
// says that the script only reads what is there.
func (p *Page) Buttons() []Evidence {
	var buttons []Evidence
	for _, n := range p.Elements(atom.A, atom.Button, atom.Input, atom.Span, atom.Div, atom.Li, atom.Img, atom.I) {
		target, _ := p.Target(n)
		isLink := target != nil && Is(n, atom.A, atom.Div, atom.Li)
		if target == nil {
			target = p.addressForScript(n)
		}
		if target != nil && !isLink {
			buttons = append(buttons, ButtonTo(target, n))
		}
	}
	return buttons
}

// ButtonTo returns what the page shows of the button n, which leads to target.
func ButtonTo(target *url.URL, n *html.Node) Evidence {
	label := Text(n)
	if Is(n, atom.Input) {
		label = Attr(n, "value")
	}
	e := evidenceOf(Link{Node: n, URL: target, Text: label})
	e.Role = Button
	return e
}

var (
	// isAddressWord knows the last words of attributes such as data-modal-url and hx-get.
	isAddressWord = text.Set(`url href link remote src get load path`)
	// addressArgument matches a call such as openDialog('/notes/new', 600).
	addressArgument = text.Pattern(`^(?:javascript:)?\s*(?:return\s+)?[\w$.]+\([^()]*?['"]([\w./-]*[/?][^'"\s]*|[\w-]+\.php)['"]\s*[,)]`)
)

func (p *Page) addressForScript(n *html.Node) *url.URL {
	for _, a := range n.Attr {
		dash := strings.LastIndexByte(a.Key, '-')
		if dash > 0 && isAddressWord(a.Key[dash+1:]) && strings.ContainsAny(a.Val, "/?") && !Is(n, atom.Img) {
			return p.Resolve(a.Val)
		}
		if a.Key != "onclick" && a.Key != "href" {
			continue
		}
		if call := addressArgument().FindStringSubmatch(a.Val); call != nil {
			return p.Resolve(call[1])
		}
	}
	return nil
}

// IsBesidePost reports whether a link beside e is marked to go by POST. That shows
// how the site sends its changes, and that e is not sent so.
func (e Evidence) IsBesidePost() bool {
	if e.Node == nil {
		return false
	}
	for n := range e.Node.Parent.ChildNodes() {
		if n != e.Node && strings.EqualFold(Attr(n, "data-method"), "post") {
			return true
		}
	}
	return false
}
