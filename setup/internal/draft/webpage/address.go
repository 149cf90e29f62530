package webpage

import (
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

func fold(key string) string { return strings.Join(text.Words(key), "") }

// isSecret reports whether a part of a query must stay out of a definition.
func isSecret(p route.Part) bool {
	isNamedSo := redact.IsCredentialName(p.Key) || redact.IsSecret(p.Key, p.Value)
	return isNamedSo || redact.LooksSecret(p.Value) || p.Value == draft.Redacted
}

func isSecretConstant(p route.Part) bool { return p.Input == "" && isSecret(p) }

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
		www php en ko html`)
)

// nounOf returns what r is about in a word or two, or "".
func nounOf(r route.Route) string {
	for _, p := range r.Query {
		if p.Input == "" && isBoardKey(fold(p.Key)) && draft.ID(p.Value) != "" {
			return draft.ID(p.Value)
		}
	}
	for _, p := range slices.Backward(r.Segments) {
		stem := strings.TrimSuffix(p.Text(), path.Ext(p.Text()))
		words := slices.DeleteFunc(strings.Split(draft.ID(stem), "-"), func(word string) bool {
			return isRouteFiller(word)
		})
		noun := strings.Join(words, "-")
		if len(noun) > len("viewer") { // viewtopic, showthread
			noun = strings.TrimPrefix(strings.TrimPrefix(noun, "view"), "show")
		}
		if p.Input == "" && len(noun) > 1 && len(words) <= 3 && !strings.ContainsAny(noun, "0123456789") {
			return noun
		}
	}
	return ""
}
