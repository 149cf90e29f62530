package webpage

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A route is an address taken apart, in which some parts are inputs.
type route struct {
	segments []part
	query    []part
}

// A part is a segment of a path, or a key of a query and its value.
type part struct {
	key, value string
	input      string // the name of the input that stands for value, if one does
	suffix     string // of a segment, what follows the input: .html
	legacy     bool   // value was sent in a charset other than UTF-8
}

var (
	idPattern = lazy(`^(?:\d+|[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{16,}|[A-Z]+-\d+)$`)

	// These keys are compared as fold gives them.
	isRoutingKey = words(`act action cmd command do operation method mode op title route r module controller view task option mid botable
		board boardid bbsid menu menuid menuno posttype feed format`)
	isSearchKey   = words(`q s query search keyword keywords term terms text stx kw wd searchword searchwrd searchkeyword searchtext searchterm searchquery`)
	isTrackingKey = words(`utmsource utmmedium utmcampaign utmterm utmcontent fbclid gclid`)
	isPageSuffix  = words(`.html .htm .php .do .jsp .asp .aspx .shtml`)
)

func fold(key string) string { return strings.Join(text.Words(key), "") }

func isID(s string) bool { return idPattern().MatchString(s) }

// newRoute takes u apart. charset is that of its query, if it is not UTF-8.
func newRoute(u *url.URL, charset string) route {
	var r route
	for segment := range strings.SplitSeq(strings.TrimPrefix(u.EscapedPath(), "/"), "/") {
		segment, _, _ = strings.Cut(segment, ";") // what follows is a session
		p := part{value: segment}
		if extension := path.Ext(segment); isPageSuffix(extension) {
			p = part{value: strings.TrimSuffix(segment, extension), suffix: extension}
		}
		r.segments = append(r.segments, p)
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		key, value, _ := strings.Cut(pair, "=")
		p := part{key: unescape(key, charset), value: unescape(value, charset)}
		p.legacy = p.value != unescape(value, "")
		if p.key != "" && !isTrackingKey(fold(p.key)) && len(r.query) < maxControls {
			r.query = append(r.query, p)
		}
	}
	return r
}

func unescape(s, charset string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		s = plain
	}
	if encoding, err := htmlindex.Get(charset); err == nil && !utf8.ValidString(s) {
		s, _ = encoding.NewDecoder().String(s) // bad input becomes U+FFFD
	}
	return s
}

func (r route) clone() route { return route{slices.Clone(r.segments), slices.Clone(r.query)} }

// path returns r's path, with a placeholder for each input.
func (r route) path() string {
	var b strings.Builder
	for _, p := range r.segments {
		if p.input != "" {
			p.value = "{" + p.input + "}"
		}
		b.WriteString("/" + p.value + p.suffix)
	}
	return b.String()
}

// String returns r as a preflight step's path, less any secret in its query.
func (r route) String() string {
	var pairs []string
	for _, p := range r.query {
		if p.input != "" {
			pairs = append(pairs, url.QueryEscape(p.key)+"={"+p.input+"}")
		} else if !p.isSecret() {
			pairs = append(pairs, url.QueryEscape(p.key)+"="+url.QueryEscape(p.value))
		}
	}
	return strings.TrimSuffix(r.path()+"?"+strings.Join(pairs, "&"), "?")
}

func (p part) isSecret() bool {
	return redact.IsCredentialName(p.key) || strings.HasSuffix(fold(p.key), "sessid") || redact.LooksSecret(p.value) ||
		p.value == draft.Redacted || redact.IsSecretQueryKey(p.key) && redact.Opaque(p.value)
}

// get returns the part of r's query that has key, or nil.
func (r route) get(key string) *part {
	if i := slices.IndexFunc(r.query, func(p part) bool { return p.key == key }); i >= 0 {
		return &r.query[i]
	}
	return nil
}

// searchKey returns the key of r's query that holds the words searched for, or "".
func (r route) searchKey() string {
	for _, p := range r.query {
		if isSearchKey(fold(p.key)) && p.value != "" {
			return p.key
		}
	}
	return ""
}

// endsInID reports whether r is the address of one numbered thing.
func (r route) endsInID() bool {
	segments := slices.DeleteFunc(slices.Clone(r.segments), func(p part) bool { return p.value == "" })
	return len(segments) > 0 && isID(segments[len(segments)-1].value) && !pathPagePattern().MatchString(r.path()) ||
		slices.ContainsFunc(r.query, func(p part) bool { return isIDKey(fold(p.key)) && isID(p.value) })
}

// inputs returns the parts of r that are inputs.
func (r route) inputs() []part {
	return slices.DeleteFunc(slices.Concat(r.segments, r.query), func(p part) bool { return p.input == "" })
}

// claim makes p an input called name, or name with a number if r has one such.
func (r route) claim(p *part, name string) {
	p.input = spec.InputName(name, func(name string) bool {
		return slices.ContainsFunc(r.inputs(), func(other part) bool { return other.input == name })
	})
}

var isIDKey = words(`id no idx seq num uid p wrid nttid nttno nttsn articleno articleid postid documentsrl`)

// withIDs returns r with an input for each part that is plainly a record's id.
// The last is called id, and the others after what precedes them.
func (r route) withIDs() route {
	r = r.clone()
	for i := range slices.Backward(r.query) {
		if p := &r.query[i]; p.input == "" && isIDKey(fold(p.key)) && isID(p.value) && len(r.inputs()) == 0 {
			p.input = "id"
		}
	}
	for i := range slices.Backward(r.segments) {
		if p := &r.segments[i]; p.input == "" && isID(p.value) {
			name := "id"
			if len(r.inputs()) > 0 && i > 0 {
				name = strings.TrimPrefix(strings.ReplaceAll(draft.Singular(draft.ID(r.segments[i-1].value)), "-", "_")+"_id", "_")
			}
			r.claim(p, name)
		}
	}
	return r
}

// form is equal for addresses that could be of one kind of record.
func (r route) form() string {
	form := strings.Repeat("/", len(r.segments))
	if len(r.segments) > 1 && r.segments[1].value != "" && !isID(r.segments[0].value) {
		form += r.segments[0].value
	}
	for _, p := range r.query {
		form += "&" + p.key
	}
	return form
}

// generalize returns the route that covers routes, which have one form: each
// part in which they differ is an input, still without a name.
func generalize(routes []route) (general route, varying []*part) {
	general = routes[0].clone()
	for i := range general.segments {
		if slices.ContainsFunc(routes, func(r route) bool { return r.segments[i].value != general.segments[i].value }) {
			varying = append(varying, &general.segments[i])
		}
	}
	for i := range general.query {
		if slices.ContainsFunc(routes, func(r route) bool { return r.query[i].value != general.query[i].value }) {
			varying = append(varying, &general.query[i])
		}
	}
	return general, varying
}

// byForm groups routes by the form that key gives each, largest group first.
func byForm(routes []route, key func(route) string) [][]route {
	var groups [][]route
	places := map[string]int{}
	for _, r := range routes {
		form := key(r)
		if _, ok := places[form]; !ok {
			places[form], groups = len(groups), append(groups, nil)
		}
		groups[places[form]] = append(groups[places[form]], r)
	}
	slices.SortStableFunc(groups, func(a, b []route) int { return len(b) - len(a) })
	return groups
}

// match returns r with the values that other, an address, has for its inputs.
// Parts of other's query that r lacks are passed over.
func (r route) match(other route) (route, bool) {
	if len(r.segments) != len(other.segments) {
		return r, false
	}
	r = r.clone()
	for i, p := range other.segments {
		if r.segments[i].input == "" && r.segments[i].value != p.value || r.segments[i].input != "" && p.value == "" {
			return r, false
		}
		r.segments[i].value = p.value
	}
	for i, p := range r.query {
		switch theirs := other.get(p.key); {
		case theirs == nil && p.input == "":
		case theirs == nil, p.input == "" && p.value != theirs.value && !isPageKey(fold(p.key)):
			return r, false
		default:
			r.query[i].value = theirs.value
		}
	}
	return r, true
}

var isRouteFiller = words(`index list lists view read show detail details item default main home page all bbs www php en ko html`)

// noun returns what r is about in a word or two, or "".
func (r route) noun() string {
	for _, p := range r.query {
		if key := fold(p.key); p.input == "" && (key == "botable" || key == "mid" || key == "board" || key == "posttype") && draft.ID(p.value) != "" {
			return draft.ID(p.value)
		}
	}
	for _, p := range slices.Backward(r.segments) {
		plain, _ := url.PathUnescape(p.value)
		w := slices.DeleteFunc(strings.Split(draft.ID(strings.TrimSuffix(plain, path.Ext(plain))), "-"), func(word string) bool { return isRouteFiller(word) })
		noun := strings.Join(w, "-")
		if len(noun) > len("viewer") { // viewtopic, showthread
			noun = strings.TrimPrefix(strings.TrimPrefix(noun, "view"), "show")
		}
		if p.input == "" && len(noun) > 1 && len(w) <= 3 && !strings.ContainsAny(noun, "0123456789") {
			return noun
		}
	}
	return ""
}

// declare returns the input that stands for p, whose value is its default if keep.
func (p part) declare(keep bool) spec.Input {
	in := spec.Input{Name: p.input, Required: true}
	if p.key != p.input {
		in.Wire = p.key
	}
	if plain, err := url.PathUnescape(p.value); err == nil && p.key == "" {
		p.value = plain
	}
	if keep && !p.isSecret() {
		in.Default, in.Required = literal(p.value), false
	}
	return in
}
