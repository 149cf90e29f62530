// Package openapi drafts a definition from a Swagger 2.0 or OpenAPI 3 document.
//
// Start with [Draft]. Each operation is read on its own, so a flaw in the
// document costs the operations that it touches, and each of those gets a note.
// References to other files are never followed.
package openapi

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/yamltree"
)

// MaxBytes is the size of the largest document that [Draft] reads.
const MaxBytes = 32 << 20

var versionKey = text.Pattern(`(?m)(?:^["']?|[{,]\s*")(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d`)

// Is reports whether data says that it is an OpenAPI document, without parsing it.
func Is(data []byte) bool {
	data = bytes.TrimSpace(text.FromFile(data))
	return !bytes.HasPrefix(data, []byte("<")) && versionKey().Match(data)
}

// Draft drafts the document in data, which came from source: a web address or
// a file's name. GET and HEAD operations become reads, and all others changes.
func Draft(data []byte, source string, opts draft.Options) (*draft.Draft, error) {
	r, err := start(data, source, opts)
	if err != nil {
		return nil, err
	}
	endpoints := r.endpoints()
	if len(endpoints) == 0 && opts.Include != "" {
		return nil, opts.NoMatch()
	}
	for _, e := range endpoints {
		r.add(e)
	}
	r.addCurrent()
	return r.draft, nil
}

// Found drafts a description that was found at the address source, for merging
// into d. Its deletes are marked as found. If it cannot be read or is of another
// server, Found notes that in d and returns nil.
func Found(d *draft.Draft, data []byte, source string, opts draft.Options) *draft.Draft {
	opts.BaseURL, opts.Name = "", d.Spec.Site.Name
	r, err := start(data, source, opts)
	if err != nil {
		d.LeaveOut("the API description at "+label(source), err.Error())
		return nil
	}
	if site, err := address.Parse(d.Spec.Site.BaseURL); err != nil || !address.SameOrigin(site, r.base) {
		d.Notef("The API description at %s is of another server, %s; to draft it, %s.",
			r.source, address.Origin(r.base), remedy.Run("draft openapi").With(r.source))
		return nil
	}
	for _, e := range everydayFirst(r.endpoints()) {
		r.add(e)
	}
	r.addCurrent()
	for _, op := range r.draft.Spec.Operations {
		if draft.IsDelete(&op) {
			r.draft.Deletes = append(r.draft.Deletes, op.Name)
		}
	}
	r.draft.Header = []string{"Includes the API description at " + r.source + "."}
	return r.draft
}

// everydayFirst puts an administrator's endpoints last. Documents often begin with
// them, and the first actions are those that setup tries and a person reads.
func everydayFirst(all []endpoint) []endpoint {
	var everyday, ofAdmins []endpoint
	for _, e := range all {
		if slices.Contains(strings.Split(e.path, "/"), "admin") {
			ofAdmins = append(ofAdmins, e)
		} else {
			everyday = append(everyday, e)
		}
	}
	return append(everyday, ofAdmins...)
}

// A drafter is the work on one document.
type drafter struct {
	*document
	servers
	draft    *draft.Draft
	options  draft.Options
	source   string // as evidence names it
	security security
	added    map[string]*action // by name
}

func start(data []byte, source string, opts draft.Options) (*drafter, error) {
	doc, err := load(data)
	if err != nil {
		return nil, err
	}
	r := &drafter{document: doc, options: opts, source: label(source), added: map[string]*action{}}
	caveat, err := r.findBase(source)
	if err != nil {
		return nil, err
	}
	opts.BaseURL, opts.Include = "", "" // both are applied here, with more to go by
	if r.draft, err = draft.New(r.base.String(), textOf(doc.get(doc.get(doc.root, "info"), "title")), opts); err != nil {
		return nil, err
	}
	if caveat != "" {
		r.draft.Notef("%s", caveat)
	}
	r.draft.Header = []string{"Drafted by itda from " + r.source + ".", "Review it before agents use it: remove the actions they should not call."}
	doc.report = func(flaw error) { r.draft.Notef("Drafted without a schema: %v.", flaw) }
	r.readSecurity()
	return r, nil
}

// label names source without a query or folders, which may be private.
func label(source string) string {
	if u, err := address.Parse(source); err == nil {
		return address.Bare(u)
	}
	return cmp.Or(strings.Trim(filepath.Base(source), "-."), "an OpenAPI document")
}

// An endpoint is one method of one path, not yet decoded.
type endpoint struct {
	method, path    string
	item, operation *yamltree.Node
}

func (e endpoint) String() string { return e.method + " " + e.path }

func (e endpoint) isRead() bool { return e.method == "GET" || e.method == "HEAD" }

var methods = strings.Fields("get head options post put patch delete trace query")

// endpoints returns the operations that the person wants, in the document's order.
func (r *drafter) endpoints() []endpoint {
	var all []endpoint
	for path, item := range entries(r.get(r.root, "paths")) {
		item, err := r.pathItem(item)
		if err != nil {
			r.draft.LeaveOut(path, err.Error())
		}
		for key, operation := range entries(item) {
			if slices.Contains(methods, strings.ToLower(key)) {
				all = append(all, endpoint{strings.ToUpper(key), path, item, operation})
			}
		}
		for method, operation := range entries(r.get(item, "additionalOperations")) {
			all = append(all, endpoint{method, path, item, operation})
		}
	}
	wanted := slices.DeleteFunc(all, func(e endpoint) bool { return !r.wants(e) })
	if len(all) == 0 {
		r.draft.Notef("The document lists no operation under paths.")
	}
	return wanted
}

func (r *drafter) wants(e endpoint) bool {
	id := textOf(r.get(e.operation, "operationId"))
	labels := []string{e.path, id, draft.ID(id)}
	for _, tag := range items(r.get(e.operation, "tags")) {
		labels = append(labels, tag.Text)
	}
	return r.options.Wants(labels...)
}

func (r *drafter) add(e endpoint) {
	a, err := r.translate(e)
	if err != nil {
		r.draft.LeaveOut(e.String(), err.Error())
		return
	}
	before := len(r.draft.Spec.Operations)
	switch name := r.draft.Add(a.op); {
	case name == "":
	case len(r.draft.Spec.Operations) == before:
		r.draft.LeaveOut(e.String(), "it is the same request as "+name)
	default:
		r.added[name] = a
		a.omitted.Note(r.draft, name)
	}
}
