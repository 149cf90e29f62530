package application

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var (
	// An address with one of these tells an application how to draw itself.
	isFrameWord = text.Set(`announcements bootstrap csrf features flags fonts healthcheck i18n icon icons keymap l10n
		lang languages locale locales manifest ping preferences prefs telemetry theme themes timezones tour tours translations`)
	// These are of little use beside the records that the application is for.
	isSideWord    = text.Set(`config configuration plugins settings`)
	isLanguageKey = text.Set(`lng lang language locale`)
)

// dropNoise takes out what an application loads for its own sake, and the calls that
// only look like changes: none of them was one, or it would not have been sent.
func (d *drafter) dropNoise() {
	shown := map[string]bool{}
	var nouns []string // one application's flags or themes are its records
	for _, s := range d.evidence.Shown {
		shown[d.actionNameOf(s.List)] = true
		nouns = slices.Concat(nouns, s.List.segments(), jsontree.Split(s.List.Pointer))
	}
	d.drop(func(op spec.Operation) bool {
		if op.Effect == types.Read && op.Format() == spec.FormatHTML {
			d.Samples[op.Name] = d.fragmentsOf(&op)
		}
		samples := d.Samples[op.Name]
		if len(samples) == 0 {
			return true
		}
		hasNoAnswer := samples[0].Response.Status == http.StatusNoContent // as a form's request was given
		if !policy.IsRead(&op) {
			return !hasNoAnswer || op.Method == http.MethodGet
		}
		var (
			answer      = answerOf(samples[0])
			words       = append(text.Words(spec.PathLiterals(op.Path)), strings.Split(op.Path, "/")...)
			hasLanguage = slices.ContainsFunc(op.Query, func(in spec.Input) bool { return isLanguageKey(in.WireName()) })
			isTexts     = hasLanguage && listsOf(answer, "", 0) == nil && op.Params == nil
			isOfForm    = listsOf(answer, "", 0) == nil && slices.ContainsFunc(d.evidence.ForForms, isCall(samples[0]))
			isAside     = len(shown) > 0 && isSideWord(words...) && op.Params == nil
		)
		words = slices.DeleteFunc(words, func(word string) bool { return op.Params != nil && slices.Contains(nouns, word) })
		isUseless := hasNoAnswer || spell(answer) == "{}" || isTexts || isOfForm || isAside || isFrameWord(words...)
		isUseless = isUseless || isSessionWord(words...) && listsOf(answer, "", 0) == nil && holdsToken(answer)
		return (isUseless || d.isOfOneRecord(&op)) && !shown[op.Name]
	})
}

var isSessionWord = text.Set(`auth refresh session token`)

// holdsToken reports whether an answer hands out a credential, as one that renews a session does.
func holdsToken(answer jsontree.Value) bool {
	members, _ := answer.(jsontree.Object)
	return slices.ContainsFunc(members, func(m jsontree.Member) bool { return redact.IsCredentialName(m.Key) })
}

// dropSideReads takes out what is no list and no record, such as a version or a
// layout, from an application whose records can be changed. One that only reports
// may be for just those.
func (d *drafter) dropSideReads() {
	if d.kindWhere(func(k *kind) bool { return d.Options.IsDescribed || k.create != "" || k.update != "" }) == nil {
		return
	}
	var needed []string
	for _, k := range d.kinds {
		needed = append(needed, k.list, k.search, k.get)
	}
	for i := range d.Spec.Operations {
		needed = append(needed, d.Spec.Operations[i].Needs()...)
	}
	d.drop(func(op spec.Operation) bool {
		samples := d.Samples[op.Name]
		isSide := isJSONRead(&op) && len(samples) > 0 && op.RequiredInputs() == nil && !shape.IsList(answerOf(samples[0]))
		return isSide && !slices.Contains(needed, op.Name)
	})
}

// isOfOneRecord reports whether op's path has the slug of a listed record as a fixed part.
func (d *drafter) isOfOneRecord(op *spec.Operation) bool {
	return slices.ContainsFunc(strings.Split(op.Path, "/"), func(segment string) bool {
		return strings.Contains(segment, "-") && d.isListedID(jsontree.String(segment))
	})
}

// fragmentsOf returns the calls with which scripts fetched the markup that op reads.
// A page that was loaded whole has none.
func (d *drafter) fragmentsOf(op *spec.Operation) []har.Entry {
	return slices.DeleteFunc(slices.Clone(d.evidence.Calls), func(call har.Entry) bool {
		u, err := url.Parse(call.Request.URL)
		if err != nil || call.Kind == "document" || call.Response.Body.MediaType() != "text/html" {
			return true
		}
		_, fits := d.Spec.ArgsFor(op, u)
		return !fits
	})
}

// A browser sends the headers that start with one of these by itself, or itda does.
var usualHeaders = strings.Fields(`Accept Cache-Control Content- Cookie Dnt If- Origin Pragma Priority Range Referer
	Sec- Upgrade- User-Agent X-Requested-With X-Http-Method`)

// copyHeaders keeps the headers with which an application says how it wants to be
// answered, such as its API's version.
func (d *drafter) copyHeaders(op *spec.Operation) {
	const longest = 24
	samples := d.Samples[op.Name]
	if len(samples) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(samples[0].Request.Header)) {
		value := samples[0].Request.Header.Get(name)
		var (
			isUsual  = slices.ContainsFunc(usualHeaders, func(start string) bool { return strings.HasPrefix(name, start) })
			isSet    = slices.ContainsFunc(op.Headers, func(p spec.Pair) bool { return p.Name == name })
			varies   = slices.ContainsFunc(samples, func(call har.Entry) bool { return call.Request.Header.Get(name) != value })
			isSecret = redact.IsTokenHeader(name) || redact.IsSecretName(name) || redact.IsSessionName(name) || redact.Opaque(value)
			isPlain  = value != "" && len(value) <= longest && (len(value) <= 2 || !route.IsID(value))
		)
		if name == "Accept" && !isSet && strings.Contains(value, "+json") && !strings.Contains(value, ",") {
			isUsual, isPlain, isSecret = false, true, false // a media type of the API's own
		}
		if isPlain && !isUsual && !isSet && !varies && !isSecret && !strings.Contains(value, "{{") {
			op.Headers = append(slices.Clone(op.Headers), spec.Pair{Name: name, Value: value})
		}
	}
}

func isCall(call har.Entry) func(har.Entry) bool {
	return func(other har.Entry) bool {
		return other.Started.Equal(call.Started) && other.Request.URL == call.Request.URL
	}
}
