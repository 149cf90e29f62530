// Package draft holds what all drafters share: a definition in the making, and
// the notes on what was left out of it.
//
// The packages below it each make a [Draft] from one kind of evidence: openapi,
// recording, graphql and webpage. Combine drafts with [Draft.Merge], and call
// [Draft.Finish] for the YAML. Nothing here touches the network or the disk.
package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Options are a person's choices. Each may be empty.
type Options struct {
	Name    string // the site's name, if not one made from its host
	BaseURL string // the site's address, if not the one that the evidence gives
	Include string // keeps the actions whose path, name or tag holds one of these comma-separated words
	Lang    string // the Accept-Language to send
}

// Wants reports whether Include keeps an action with these labels.
func (o Options) Wants(labels ...string) bool {
	words := strings.FieldsFunc(strings.ToLower(o.Include), func(r rune) bool { return r == ',' })
	all := strings.ToLower(strings.Join(labels, "\n"))
	return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(all, strings.TrimSpace(word))
	})
}

// A Draft is a definition in the making. Start one with [New], or wrap a
// definition: &Draft{Spec: s}.
type Draft struct {
	Spec   *spec.Spec
	Header []string // the comment at the top of the file, a line each
	Notes  []string // for the person: what was left out and why, a sentence each
	// Deletes names the deletes that were found rather than asked for. They are
	// installed only if the person says so.
	Deletes []string

	options Options
	noted   map[string]bool
	actions map[string]string // names by identity
	names   names
	indexed int // how many operations actions and names cover
}

// New starts the draft of the site at baseURL, or at opts.BaseURL if that is set.
func New(baseURL, title string, opts Options) (*Draft, error) {
	base, err := address.Typed(cmp.Or(opts.BaseURL, baseURL))
	if err != nil {
		return nil, err
	}
	s := &spec.Spec{Version: 1, Site: spec.Site{
		Name:    cmp.Or(strings.ToLower(strings.TrimSpace(opts.Name)), SiteName(base)),
		Title:   text.Line(plain(title), 80),
		BaseURL: strings.TrimRight(address.Bare(base), "/"),
	}}
	if opts.Lang != "" {
		s.Defaults.Headers = []spec.Pair{{Name: "Accept-Language", Value: opts.Lang}}
	}
	return &Draft{Spec: s, options: opts}, nil
}

// Notef adds a note, unless the draft has it already.
func (d *Draft) Notef(format string, args ...any) {
	note := text.Printable(text.Line(fmt.Sprintf(format, args...), 400))
	if d.noted == nil {
		d.noted = map[string]bool{}
	}
	if !d.noted[note] {
		d.noted[note] = true
		d.Notes = append(d.Notes, note)
	}
}

// LeaveOut notes that something, such as "GET /pets", was not drafted, and why.
func (d *Draft) LeaveOut(what, why string) { d.Notef("Left out %s: %s.", text.Line(what, 200), why) }

// Add adds op, unless the draft has the same action or Include keeps neither
// its name, its path nor one of its tags. It returns the action's name in the
// draft, or "" if it is not there.
//
// op.Name may be any text. A read that policy would take for a change becomes
// a write, unless only a stray word in its name was the cause.
func (d *Draft) Add(op spec.Operation, tags ...string) string {
	op.Name, op.Method = cmp.Or(ID(op.Name), "action"), cmp.Or(op.Method, "GET")
	if !d.options.Wants(append([]string{op.Name, op.Path}, tags...)...) {
		return ""
	}
	op.Desc = text.Line(plain(op.Desc), maxDesc)
	return d.insert(op, d.settleEffect)
}

// insert appends op, once prepared, under a name that is free.
func (d *Draft) insert(op spec.Operation, prepare func(*spec.Operation)) string {
	d.index()
	id := d.identity(&op)
	if name, known := d.actions[id]; known {
		return name
	}
	if d.indexed == spec.MaxOperations {
		d.Notef("Left out the actions past the first %d; choose some with --include.", spec.MaxOperations)
		return ""
	}
	prepare(&op)
	op.Name = d.names.claim(op.Name)
	d.actions[id] = op.Name
	d.Spec.Operations = append(d.Spec.Operations, op)
	d.indexed++
	return op.Name
}

// index catches up with operations that were added or removed directly.
func (d *Draft) index() {
	if d.actions != nil && d.indexed == len(d.Spec.Operations) {
		return
	}
	d.actions, d.names, d.indexed = map[string]string{}, names{}, len(d.Spec.Operations)
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		d.actions[d.identity(op)] = d.names.claim(op.Name)
	}
}

// identity is equal for two requests that are the same action: they agree in
// method, address and constants, among which is a GraphQL document, in the form
// that they fill in, and in the part of the answer that they return.
func (d *Draft) identity(op *spec.Operation) string {
	var constants []string
	for place, in := range op.Inputs() {
		fixed := in.Const != nil && (place == spec.InQuery || place == spec.InJSON) || in.Preset() != nil && route.IsRoutingKey(in.WireName())
		if fixed && !in.FromStep() {
			constants = append(constants, in.WireName()+"="+jsontree.Text(in.Preset()))
		}
		picksOne := in.Name == "id" || in.Name == "folder" && in.Required
		if place == spec.InQuery && picksOne && op.Format() == spec.FormatHTML { // album.php lists them all, and with an id shows one
			constants = append(constants, in.WireName())
		}
	}
	if f := op.Form; f != nil { // one address may take several forms, and each has its buttons
		constants = append(constants, spec.PathLiterals(f.Page)+" "+f.Selector+" "+f.Button)
		if strings.HasPrefix(op.Name, "create-") { // a wiki makes and edits a page with one form
			constants = append(constants, "creates")
		}
	} else if fields := sentFields(op); fields != "" {
		constants = append(constants, fields)
	}
	if op.Params != nil && op.Format() == spec.FormatHTML && op.Response.HTML != nil && op.Response.HTML.Items != "" {
		constants = append(constants, "lists") // /jobs/{page} lists what /jobs/{id} shows
	}
	constants = append(constants, PartOf(op), tableOf(op))
	slices.Sort(constants)
	return cmp.Or(op.Method, "GET") + " " + d.route(op) + "?" + strings.Join(constants, "&")
}

// route is op's address with its placeholders' names blanked.
func (d *Draft) route(op *spec.Operation) string {
	path := op.Path
	for _, name := range spec.PathPlaceholders(path) {
		path = strings.Replace(path, "{"+name+"}", "{}", 1)
	}
	return d.Spec.BaseOf(op) + path
}
