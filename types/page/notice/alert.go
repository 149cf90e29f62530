package notice

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// An Alert is a message that a site shows about the request, such as a flash
// message or the error beside a field.
type Alert struct {
	Kind Kind
	Text string
	Node *html.Node
	// Field is the name of the control that it stands beside, if there is just one.
	Field string
}

// A Kind is what an alert's markup says of it.
type Kind int

// The kinds.
const (
	Info Kind = iota // also a warning
	Success
	Error
)

const (
	maxAlerts = 20
	// A field's message is at most this many elements below what holds the field.
	maxFieldDistance = 2
)

var (
	errorNames = words.NewList(`error* *error *errors invalid danger failure erreur* fehler* erro`)
	// By itself, "negative" colours an amount.
	negativeNames, messageNames = words.NewList(`negative`), words.NewList(`message msg`, alertNames)

	successNames = words.NewList(`success* updated positive`)
	alertNames   = words.NewList(`alert flash notice warning toast messagelist notification`)
	// These colour a value or a control, and say nothing of the request.
	notAlertNames = words.NewList(`badge label tag btn button icon status no_error no_errors`)
)

var isRedName = text.Set(`red #f00 #ff0000`)

// Alerts returns the first few visible alerts of p, in page order.
func Alerts(p *page.Page) []Alert {
	var alerts []Alert
	collectAlerts(p.Root, &alerts)
	return alerts
}

func collectAlerts(n *html.Node, alerts *[]Alert) {
	for child := range n.ChildNodes() {
		if len(*alerts) == maxAlerts {
			return
		}
		if child.Type != html.ElementNode || page.IsHidden(child) || isValueOrControl(child) {
			continue
		}
		kind, marked := kindOf(child)
		if !marked || !isMessage(child) || isCellValue(child) {
			collectAlerts(child, alerts)
			continue
		}
		for inner := range page.Visible(child) { // a list of messages leaves the kind to its items
			innerKind, _ := kindOf(inner)
			kind = max(kind, innerKind)
		}
		*alerts = append(*alerts, Alert{Kind: kind, Text: page.Text(child), Node: child, Field: fieldBeside(child)})
	}
}

func isValueOrControl(n *html.Node) bool {
	return page.Is(n, atom.A, atom.Button, atom.Select, atom.Textarea, atom.Pre, atom.Code, atom.Nav)
}

// kindOf reads an element's own class, id and role.
func kindOf(n *html.Node) (kind Kind, marked bool) {
	if len(n.Attr) == 0 || page.Is(n, atom.Html, atom.Body, atom.Main, atom.Tr, atom.Label) {
		return Info, false
	}
	names := words.Of(page.Attr(n, "class"), page.Attr(n, "id"))
	switch {
	case names.Has(notAlertNames) && !names.Has(alertNames):
		return Info, false
	case names.Has(errorNames), names.Has(negativeNames) && names.Has(messageNames):
		return Error, true
	case names.Has(successNames):
		return Success, names.Has(alertNames) || !page.Is(n, atom.Span, atom.Td, atom.Time)
	}
	isRed := page.Is(n, atom.Font) && isRedName(strings.ToLower(page.Attr(n, "color"))) // old sites say "Saved" in red too
	return Info, names.Has(alertNames) || page.Attr(n, "role") == "alert" || isRed
}

// isMessage tells a message from a wrapper that is marked because it holds a faulty field.
func isMessage(n *html.Node) bool {
	size := measure(n, nothing).text
	return size > 0 && size <= littleText && len(fieldsIn(n)) == 0
}

// isCellValue reports whether n is a word or two in a table, such as a red "Overdue".
func isCellValue(n *html.Node) bool {
	inCell := page.Is(n, atom.Td) || page.Is(n.Parent, atom.Td)
	return inCell && len(text.Words(page.Text(n))) <= 2 && fieldBeside(n) == ""
}

// fieldsIn returns the first two names of the fields under n, which tells none and one from many.
func fieldsIn(n *html.Node) []string {
	var names []string
	for control := range page.Visible(n) {
		name := page.Attr(control, "name")
		isField := page.Is(control, atom.Input, atom.Select, atom.Textarea) && page.Attr(control, "type") != "hidden"
		if isField && name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) == 2 {
			break
		}
	}
	return names
}

func fieldBeside(alert *html.Node) string {
	holder := alert
	for range maxFieldDistance {
		holder = holder.Parent
		if holder == nil || page.Is(holder, atom.Form, atom.Body) {
			break
		}
		if names := fieldsIn(holder); len(names) == 1 {
			return names[0]
		}
	}
	return ""
}
