package approval

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// batch words each item under its number, and then once what they have in common.
func (w *writer) batch(a *Approval) {
	w.items(a)
	w.action(a)
	var warned []string
	for _, item := range a.Items {
		if item.Warnings() != nil {
			warned = append(warned, strconv.Itoa(item.Number))
		}
	}
	if warned != nil && w.hasScrolled() {
		w.line("Warning: see number %s above", strings.Join(warned, ", "))
	}
	for _, to := range a.Destinations() {
		w.line("%s", to)
	}
}

// Destinations says where the items of a batch go and as whom, each place once. It is not escaped.
func (a *Approval) Destinations() []string {
	var all []string
	for _, item := range a.Items {
		if to := destination(&item); !slices.Contains(all, to) {
			all = append(all, to)
		}
	}
	return all
}

func destination(item *Approval) string {
	where := item.Request.URL
	if u, err := url.Parse(where); err == nil {
		where = u.Scheme + "://" + u.Host
	}
	return item.Request.Method + " to " + where + " " + item.Sender()
}

func (w *writer) items(a *Approval) {
	w.line("%s on %s, in this order:", text.Count(a.Size, "change"), a.Site)
	for _, item := range a.Items {
		w.numbered(&item, item.Headline())
		for _, warning := range item.Warnings() {
			w.line("  Warning: %s", warning)
		}
		if item.Reclassified != "" {
			w.line("  declared a read, but counts as a change: %s", item.Reclassified)
		}
		if item.Difference != nil {
			w.fields(&item)
			continue
		}
		for _, f := range item.Fields() {
			w.field(f)
		}
		if item.Request.File != "" {
			w.line("  file: %s", item.Request.File)
		}
	}
	w.indent = ""
}

func (w *writer) rawItems(a *Approval) {
	for _, item := range a.Items {
		w.numbered(&item, fmt.Sprintf("%s %s %s", item.Request.Method, item.Request.URL, item.Sender()))
		w.request(item.Request)
	}
}

// numbered starts an item, and indents what follows.
func (w *writer) numbered(item *Approval, headline string) {
	w.indent = ""
	w.line("%3d. %s", item.Number, headline)
	w.indent = "     "
}

// Headline says in a line which change of a batch this is. It is not escaped.
func (a *Approval) Headline() string {
	switch d := a.Difference; {
	case d == nil:
		return a.Request.Method + " " + a.Request.URL
	case d.Creates:
		return "Create, as it does not exist yet: " + a.RecordName()
	case d.Deletes:
		return "Delete: " + a.RecordName()
	}
	return a.RecordName()
}
