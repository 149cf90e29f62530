package recording

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// What a redacted path has in place of an id.
const (
	numberID = "1000"
	textID   = "id-00000"
)

// tables is [Options.Tables].
type tables []string

func (t tables) hold(r route.Route, i int) bool {
	return i > 0 && slices.Contains(t, r.Segments[i-1].Value+"/"+r.Segments[i].Value)
}

// pathOf returns u's path with a placeholder for each id, and the inputs for those.
func pathOf(u *url.URL) (template string, params []spec.Input) { return tables{}.pathOf(u) }

func (t tables) pathOf(u *url.URL) (template string, params []spec.Input) {
	r := route.Parse(u, "").WithNamedIDs()
	for i := range r.Segments {
		if t.hold(r, i) {
			r.Segments[i].Input = ""
		}
	}
	for _, p := range r.Inputs() {
		in := spec.Input{Name: p.Input}
		if isInt(p.Value) {
			in.Type = spec.Int
		}
		params = append(params, in)
	}
	return r.Path(), params
}

func templateOf(u *url.URL) string { return route.Parse(u, "").WithNamedIDs().Path() }

func hasIDs(u *url.URL) bool { return len(route.Parse(u, "").WithNamedIDs().Inputs()) > 0 }

// isInt reports whether s is a number that no leading zero would be lost from.
func isInt(s string) bool { return route.IsNumber(s) && (s[0] != '0' || s == "0") }

var nameKeys = strings.Fields("id key slug code name login username handle nickname tag title q query term keyword")

// A namer finds the ids that look like words, by the records and the typing that they match.
type namer struct {
	values   map[string]bool            // under a naming key in some answer, or typed
	siblings map[string]map[string]bool // last segments, by family
	families map[*call]string
}

func newNamer(calls []*call) *namer {
	n := &namer{values: map[string]bool{}, siblings: map[string]map[string]bool{}, families: map[*call]string{}}
	inPath := pathWords(calls) // no other value is ever looked up
	note := func(value string) {
		if inPath[value] {
			n.values[value] = true
		}
	}
	for _, c := range calls {
		answer := c.answer()
		c.sent(func(_, value string) { note(value) })
		jsontree.Walk(answer, func(key string, v jsontree.Value) {
			if s, ok := v.(jsontree.String); ok && slices.Contains(nameKeys, strings.ToLower(key)) {
				note(string(s))
			}
		})
		if family := familyOf(c, answer); family != "" {
			if n.siblings[family] == nil {
				n.siblings[family] = map[string]bool{}
			}
			n.siblings[family][path.Base(c.url.Path)] = true
			n.families[c] = family
		}
	}
	return n
}

func pathWords(calls []*call) map[string]bool {
	words := map[string]bool{}
	for _, c := range calls {
		for _, p := range route.Parse(c.url, "").Segments {
			words[p.Text()] = true
		}
	}
	return words
}

// familyOf is equal for reads of like records at sibling paths.
func familyOf(c *call, answer jsontree.Value) string {
	record, ok := answer.(jsontree.Object)
	if !ok || !c.isGET() || shape.IsList(record) {
		return ""
	}
	return path.Dir(strings.TrimSuffix(c.url.Path, "/")) + " " + strings.Join(record.Keys(), " ")
}

// blank returns c's path with a stand-in for each id.
func (n *namer) blank(c *call, kept tables) string {
	r := route.Parse(c.url, "")
	blanked := r.Clone()
	last := len(r.Segments) - 1
	if r.Segments[last].Value == "" {
		last--
	}
	isFile, takesName := c.format == spec.FormatFile, false
	for i, p := range r.Segments[:last+1] {
		word := p.Text()
		endsInName := i == last && (len(n.siblings[n.families[c]]) > 1 || isFile && path.Ext(word) != "")
		isName := takesName && !route.IsRouteWord(word) && (n.values[word] || word != p.Value || endsInName)
		switch {
		case kept.hold(r, i):
			takesName = route.NamesMany(word)
		case r.IsIDAt(i) && isInt(word):
			blanked.Segments[i].Value, takesName = numberID, isFile
		case r.IsIDAt(i) || isName:
			blanked.Segments[i].Value, takesName = textID, isName || isFile
		default:
			takesName = route.NamesMany(word)
		}
	}
	return blanked.Path()
}
