package setup

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/spec"
)

// An API that takes a session wants a token against forgery with each change, and its
// description does not say so.

// tokenPlaces are where pages keep that token, and the header that each framework takes it in.
var tokenPlaces = []struct{ source, header string }{
	{"css:meta[name=csrf-token]@content", form.TokenHeader},      // Rails, Laravel
	{"css:meta[name=_csrf]@content", form.TokenHeader},           // Spring
	{"css:input[name=csrfmiddlewaretoken]@value", "X-CSRFToken"}, // Django
	{"cookie:csrftoken", "X-CSRFToken"},
	{"css:input[name=csrf_token]@value", "X-CSRFToken"}, // Flask
	{"cookie:XSRF-TOKEN", "X-XSRF-TOKEN"},               // Angular
}

// guardChanges has the changes of d that go with the visit's session fetch the token of its first page.
func (v *visit) guardChanges(d *draft.Draft) {
	if v.auth == nil || !v.auth.IsSession() || len(v.pages) == 0 {
		return
	}
	first := v.pages[0]
	source, header := v.tokenOf(first)
	if header == "" || first.URL().RawQuery != "" {
		return
	}
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		base, err := address.Parse(d.Spec.BaseOf(op))
		if op.Effect == types.Read || op.Auth != v.auth.Name || op.Preflight != nil || err != nil || !address.SameOrigin(base, first.URL()) {
			continue
		}
		// A step's path is relative to its action's base.
		op.Path, op.BaseURL = strings.TrimSuffix(base.Path, "/")+op.Path, address.Origin(base)
		op.Preflight = []spec.Step{{Name: "page", Path: first.URL().EscapedPath(), Extract: []spec.Pair{{Name: "csrf", Value: source}}}}
		op.Headers = append(slices.Clone(op.Headers), spec.Pair{Name: header, Value: "{{step.page.csrf}}"})
	}
}

func (v *visit) tokenOf(a *extract.Answer) (source, header string) {
	for _, place := range tokenPlaces {
		value, _ := a.Value(nil, place.source)
		if name, isCookie := strings.CutPrefix(place.source, "cookie:"); isCookie {
			value = v.last.Cookies.Value(name)
		}
		if value != "" {
			return place.source, place.header
		}
	}
	return "", ""
}
