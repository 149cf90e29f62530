package webpage

import (
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// isSecret reports whether a part of a query must stay out of a definition.
func isSecret(p route.Part) bool {
	isNamedSo := redact.IsCredentialName(p.Key) || redact.IsSecret(p.Key, p.Value)
	return isNamedSo || redact.LooksSecret(p.Value) || p.Value == draft.Redacted
}

// inputFor returns the input that stands for p, whose value is its default if keep.
func inputFor(p route.Part, keep bool) spec.Input {
	in := spec.Input{Name: p.Input, Required: true}
	if p.Key != p.Input {
		in.Wire = p.Key
	}
	if keep && !isSecret(p) {
		in.Default, in.Required = literal(p.Text()), false
	}
	return in
}

var (
	isBoardKey    = text.Set(`botable mid board posttype`)
	isRouteFiller = text.Set(`index list lists view read show detail details item default main home page all bbs
		www php en ko html edit change display modify browse controller select special summary zoom
		anzeigen ansehen bearbeiten liste afficher voir modifier ver lista listar detalle editar dettaglio`)
)

// nounOf returns what r is about in a word or two, or "".
func nounOf(r route.Route) string {
	for _, p := range r.Query {
		if p.Input == "" && isBoardKey(text.Fold(p.Key)) && draft.ID(p.Value) != "" {
			return draft.ID(p.Value)
		}
	}
	if noun := routedNoun(r); noun != "" {
		return noun
	}
	for _, p := range slices.Backward(r.Segments) {
		noun := nounInPart(strings.TrimSuffix(p.Text(), path.Ext(p.Text())))
		if p.Input == "" && noun != "" && !namesID().MatchString(noun) {
			return noun
		}
	}
	return ""
}

// namesID matches what stands before an id in a path such as /viewEmployee/empNumber/7.
var namesID = text.Pattern(`-(id|no|nr|number)$`)

// routedNoun is nounOf by the query alone, as in ?action=host.list.
func routedNoun(r route.Route) string {
	for _, p := range slices.Backward(r.Query) {
		noun := nounInPart(p.Value)
		isVerb := noun == "submit" || words.Of(noun).Has(words.Change)
		choosesFormat := text.Fold(p.Key) == "format" || text.Fold(p.Key) == "feed"
		isCode := strings.ToUpper(p.Value) == p.Value
		if p.Input == "" && isRouting(p) && noun != "" && !isVerb && !choosesFormat && !isCode {
			return noun
		}
	}
	return ""
}

// nounInPart returns what a part of an address names, or "".
func nounInPart(part string) string {
	const maxWords = 3
	said := slices.DeleteFunc(strings.Split(draft.ID(part), "-"), func(word string) bool { return isRouteFiller(word) })
	if len(said) > 1 && (said[0] == "admin" || said[0] == "agent") { // whose part of the site it is in
		said = said[1:]
	}
	noun := strings.Join(said, "-")
	if len(noun) > len("viewer") { // viewtopic, showthread
		noun = strings.TrimPrefix(strings.TrimPrefix(noun, "view"), "show")
	}
	if len(noun) < 2 || len(said) > maxWords || hasDigit(noun) {
		return ""
	}
	return noun
}

// operation starts the GET of r, an address that s has or links to. With keep,
// r's values are its inputs' defaults, which lets a check run it.
func (d *drafter) operation(s *sourcePage, r route.Route, keep bool) spec.Operation {
	op := spec.Operation{Method: "GET", Path: r.Path(), Effect: types.Read, Evidence: "GET " + r.Path()}
	taken := draft.InputNames{}
	for _, p := range r.Inputs() {
		taken[p.Input] = true
		if p.Key == "" {
			op.Params = append(op.Params, inputFor(p, keep))
		}
	}
	for _, p := range r.Query {
		switch {
		case p.Input != "":
			op.Query = append(op.Query, inputFor(p, keep))
		case isSecret(p):
			d.LeaveOut(p.Key+" of "+op.Path, "it looks like a credential")
		default:
			op.Query = append(op.Query, d.queryInput(taken.Input(p.Key), p, len(r.Query) == 1))
		}
	}
	if slices.ContainsFunc(r.Query, func(p route.Part) bool { return route.IsSearchKey(p.Key) || p.Legacy }) {
		s.setCharset(&op)
	}
	return op
}

// queryInput settles whether in, which sends the part p of an address, is fixed,
// optional or required.
func (d *drafter) queryInput(in spec.Input, p route.Part, isAlone bool) spec.Input {
	isPage := route.IsPageKey(p.Key) && route.IsNumber(p.Value)
	isUnset := p.Value == "" && !p.ChoosesPage() && !isAlone
	switch {
	case isPage, isUnset:
	case route.IsSearchKey(p.Key) && d.keepValues:
		in.Default = literal(p.Value)
	case d.keepValues, isRouting(p):
		in.Const = literal(p.Value)
	default:
		in.Required = true
	}
	return in
}

// isRouting reports whether p chooses a page by a word of the site's program.
func isRouting(p route.Part) bool {
	return p.ChoosesPage() && text.Fold(p.Key) != "title" && isWord(p.Value)
}

// literal returns s as a value in which no placeholder can hide.
func literal(s string) jsontree.Value {
	if spec.Placeholders(s) != nil {
		s = strings.NewReplacer("{{", "", "}}", "").Replace(s)
	}
	return jsontree.String(s)
}

// isWord reports whether s could be a name in a program rather than a person's text.
func isWord(s string) bool {
	const maxWord = 32
	return len(s) <= maxWord && !strings.ContainsFunc(s, func(r rune) bool { return r > 'z' || r <= ' ' || r == '@' })
}
