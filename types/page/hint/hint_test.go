package hint_test

import (
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
)

func TestOf(t *testing.T) {
	for _, test := range []struct {
		tag        atom.Atom
		key, value string
		want       hint.Set
	}{
		{atom.Nav, "id", "pagination", hint.NavTag | hint.Pager},
		{atom.Div, "role", "contentinfo", hint.FooterTag},
		{atom.Div, "class", "SiteFooter_links__3xk", hint.Footer},
		{atom.Div, "class", "post_body", hint.Post | hint.Written},
		{atom.Div, "itemprop", "articleBody", hint.Post | hint.Written},
		{atom.Div, "class", "loads shadow", 0},
		{atom.Div, "class", "has-sidebar tag-menu md:hidden", 0},
		{atom.Body, "class", "sidebar", 0},
	} {
		n := &html.Node{Type: html.ElementNode, DataAtom: test.tag, Attr: []html.Attribute{{Key: test.key, Val: test.value}}}
		if got := hint.Of(n); got != test.want {
			t.Errorf("<%s %s=%q> has %b, want %b", test.tag, test.key, test.value, got, test.want)
		}
	}
}
