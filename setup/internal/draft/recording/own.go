package recording

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxListed = 6 // of hosts or calls in one note

// sortedCalls are a recording as it was made, sorted into the site's own calls and the rest.
type sortedCalls struct {
	*capture          // the site's own, less those that failed
	all      []*call  // every host's, for the secrets in them
	home     *url.URL // where the person was
	base     *url.URL // the address that they gave, or nil
	storage  map[string]string
	tables   tables

	hosts, elsewhere tally
	failed           []*call
}

// A tally counts calls by origin.
type tally map[string]int

// ranked returns the origins, busiest first.
func (t tally) ranked() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
}

func (t tally) String() string {
	var counted []string
	for _, origin := range t.ranked() {
		counted = append(counted, fmt.Sprintf("%s (%d)", origin, t[origin]))
	}
	return listed(counted)
}

// top returns the busiest origin, or nil.
func (t tally) top() *url.URL {
	u, _ := address.Parse(cmp.Or(t.ranked()...))
	return u
}

func listed(items []string) string {
	if more := len(items) - maxListed; more > 0 {
		items = append(items[:maxListed:maxListed], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, ", ")
}

func sortCalls(entries []har.Entry, opts Options) (*sortedCalls, error) {
	v := &sortedCalls{storage: opts.Storage, tables: opts.Tables, hosts: tally{}, elsewhere: tally{}}
	for _, e := range entries {
		if c := newCall(e); c != nil {
			v.all = append(v.all, c)
			v.hosts[address.Origin(c.url)]++
		}
	}
	if opts.BaseURL != "" {
		var err error
		if v.base, err = address.Typed(opts.BaseURL); err != nil {
			return nil, err
		}
	}
	if v.home = cmp.Or(opts.Page, v.findHome(), v.base); v.home == nil {
		return nil, v.nothingDrafted(nil)
	}
	if v.base != nil && !address.SameSite(v.base, v.home) {
		v.home = v.base
	}
	api := v.findForeignAPI()
	var own []*call
	for _, c := range v.all {
		switch isOwn := v.covers(c, api); {
		case isTelemetry(c) || !isOwn:
			if c.isAPI() {
				v.elsewhere[address.Origin(c.url)]++
			}
		case isPartOfApplication(c):
		case c.succeeded() && (c.isAPI() || c.isPage() || c.redirected()):
			own = append(own, c)
		case c.isAPI() && c.Response.Status/100 != 3:
			v.failed = append(v.failed, c)
		}
	}
	v.capture = newCapture(own)
	v.findSessions()
	return v, nil
}

// covers reports whether c is the site's. Pages outside a given address still
// count, for the forms and tokens on them.
func (v *sortedCalls) covers(c *call, api *url.URL) bool {
	if v.base != nil {
		return under(c.url, v.base) || address.SameOrigin(c.url, v.base) && (!c.isAPI() || c.looksLikeSignIn())
	}
	return address.SameSite(c.url, v.home) || api != nil && address.SameOrigin(c.url, api)
}

func under(u, base *url.URL) bool {
	return strings.HasPrefix(address.Bare(u)+"/", strings.TrimRight(address.Bare(base), "/")+"/")
}

// findHome returns the origin whose pages the person saw, or else the one that
// the calls came from, or else the one that most went to.
func (v *sortedCalls) findHome() *url.URL {
	pages, callers, called := tally{}, tally{}, tally{}
	for _, c := range v.all {
		framed := strings.HasSuffix(c.Request.Header.Get("Sec-Fetch-Dest"), "frame")
		switch origin := address.Origin(c.url); {
		case !c.succeeded() || isTelemetry(c) || address.IsSignIn(c.url):
		case c.isPage() && !framed:
			if len(pages) == 0 {
				pages[origin]++ // the first wins a tie
			}
			pages[origin] += 2
		case c.isAPI():
			called[origin]++
			if from, err := address.Parse(cmp.Or(c.Request.Header.Get("Origin"), c.Request.Header.Get("Referer"))); err == nil && address.SameSite(from, c.url) {
				callers[origin]++
			}
		}
	}
	return cmp.Or(pages.top(), callers.top(), called.top())
}

// findForeignAPI returns the other site that an app draws its data from, if its
// own site gave it nothing but an empty page.
func (v *sortedCalls) findForeignAPI() *url.URL {
	called := tally{}
	for _, c := range v.all {
		switch own := address.SameSite(c.url, v.home); {
		case !c.succeeded() || isTelemetry(c):
		case own && (c.isAPI() && !strings.HasSuffix(c.url.Path, ".json") || c.isPage() && !isShell(c)):
			return nil
		case !own && c.format == spec.FormatJSON && !c.looksLikeSignIn():
			called[address.Origin(c.url)]++
		}
	}
	return called.top()
}

// busiest returns the origin of most of the site's calls.
func (v *sortedCalls) busiest() *url.URL {
	called := tally{}
	for _, c := range v.calls {
		if c.isAPI() && !c.signsIn {
			called[address.Origin(c.url)]++
		}
	}
	return cmp.Or(called.top(), &url.URL{Scheme: v.home.Scheme, Host: v.home.Host})
}

var (
	telemetryHosts    = strings.Fields("telemetry sentry ingest doubleclick googletagmanager segment mixpanel amplitude hotjar datadoghq newrelic bugsnag")
	telemetrySegments = strings.Fields("collect beacon telemetry rum envelope csp-report cdn-cgi matomo.php piwik.php _vercel sockjs-node socket.io")
	// These are telemetry where they are posted to, and data where they are read.
	sinks = strings.Fields("analytics metrics track vitals web-vitals pageview")
)

func isTelemetry(c *call) bool {
	labels, segments := text.Words(c.url.Hostname()), strings.Split(strings.ToLower(c.url.Path), "/")
	has := func(parts, known []string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(known, part) })
	}
	from, err := address.Parse(c.Request.Header.Get("Referer"))
	foreign := !c.isPage() && (err != nil || !address.SameOrigin(from, c.url))
	return c.Kind == "ping" || c.Kind == "cspviolationreport" || !c.isPage() && has(segments, telemetrySegments) ||
		foreign && has(labels, telemetryHosts) || !c.isGET() && (has(segments[len(segments)-1:], sinks) || foreign && has(labels, sinks))
}

// note says what the recording held that is not in the draft, and what it lacked.
func (v *sortedCalls) note(d *draft.Draft, exported bool) {
	if len(v.elsewhere) > 0 {
		d.Notef("Skipped telemetry and calls to other addresses: %s. --base-url drafts another address.", v.elsewhere)
	}
	if len(v.failed) > 0 {
		d.Notef("Skipped %s that failed: %s.", text.Count(len(v.failed), "call"), v.failures())
	}
	if slices.ContainsFunc(v.calls, func(c *call) bool {
		return c.isGET() && (c.format == spec.FormatJSON || c.format == spec.FormatHTML) && len(c.Response.Body.Data) == 0
	}) {
		d.Notef("The recording lacks the content of some answers, so those calls have no field checks and those pages no actions. Save it with content.")
	}
	if exported && !slices.ContainsFunc(v.calls, func(c *call) bool { return c.Request.Header.Get("Cookie") != "" || c.token() != nil }) && v.queryKey == "" {
		d.Notef("The recording holds no cookie and no token, so a sign-in could not be seen. If the site needs one, %s: browsers leave them out of an export by default.", remedy.Record(""))
	}
	if v.keepsUnsentToken() {
		d.Notef("The site keeps a value in storage that no request sent; not used.")
	}
}

// failures counts the failed calls by status. Their paths may hold what was typed.
func (v *sortedCalls) failures() string {
	statuses := tally{}
	for _, c := range v.failed {
		if c.Response.Status <= 0 {
			statuses["no answer"]++
		} else {
			statuses[fmt.Sprint("HTTP ", c.Response.Status)]++
		}
	}
	return statuses.String()
}

func (v *sortedCalls) nothingDrafted(notes []string) error {
	message := "the recording holds no web request"
	if len(v.hosts) > 0 {
		notes = slices.Clone(notes[:min(len(notes), maxListed)])
		if len(notes) == 0 {
			notes = []string{"Each one failed, or was telemetry, a sign-in or a static file."}
		}
		message = fmt.Sprintf("nothing in the recording can be drafted. It has requests to %s. %s", v.hosts, strings.Join(notes, " "))
	}
	return types.Errorf(types.NoActions, "%s", strings.TrimSuffix(message, ".")).
		Fix("record again while you search, open an item or send a form, or choose one of the hosts with --base-url")
}
