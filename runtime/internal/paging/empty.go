package paging

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// An Emptiness is what an answer with no records shows of why it has none.
type Emptiness int

// The kinds, of which only the first is evidence of an empty list.
const (
	Empty       Emptiness = iota
	Failed                // it reports a failure
	Disputed              // it reports a failure, and also that there is nothing
	SignedOut             // it asks for a sign-in
	Unfilled              // its scripts have yet to fetch the records
	Scripted              // it says nothing, and has scripts that might fetch them
	Unexplained           // a page that itda guessed is not the list's page
)

var (
	loadingWords = words.NewList(`loading please_wait wird_geladen chargement cargando
		불러오는_중 로딩 読み込み中 加载中`)
	fetchCalls = []string{"fetch(", "XMLHttpRequest", ".ajax(", ".getJSON(", "$.get(", "axios"}
)

// IsEmptyList reports whether p is a list with no records.
func (p Page) IsEmptyList() bool { return len(p.Records()) == 0 && p.isList() }

// Emptiness judges an empty list. rendered says that its scripts have run.
func (p Page) Emptiness(rendered bool) Emptiness {
	r := p.Values.Op.Response
	if r == nil || r.HTML == nil {
		whole, _ := p.Answer.JSON(r)
		if object, _ := whole.(jsontree.Object); slices.ContainsFunc(object, outcome.SaysFailure) {
			return Failed
		}
		return Empty
	}
	shown, saysEmpty := p.Answer.HTML(), p.Answer.SaysEmpty(r)
	messages := slices.DeleteFunc(notice.Messages(shown), func(m notice.Message) bool { return p.isAboutQuery(m.Text) })
	reportsFailure := p.reportsFailure(shown, messages)
	isFirst := p.At.Marker == ""
	switch {
	case reportsFailure && saysEmpty:
		return Disputed
	case reportsFailure:
		return Failed
	case !saysEmpty && (notice.AsksToSignIn(shown) || slices.ContainsFunc(messages, notice.Message.DemandsSignIn)):
		return SignedOut
	case isFirst && !saysEmpty && slices.ContainsFunc(messages, isLoading):
		return Unfilled
	case saysEmpty:
		return Empty
	case !isFirst && !p.At.AfterShort && !p.Answer.HasFrame(r):
		return Unexplained
	case !isFirst || rendered: // the pages before came with their records in them
		return Empty
	case slices.ContainsFunc(shown.Scripts(), fetches):
		return Unfilled
	case slices.ContainsFunc(shown.Elements(atom.Script), isProgram):
		return Scripted
	}
	return Empty
}

func (p Page) reportsFailure(shown *page.Page, messages []notice.Message) bool {
	isInput := func(field string) bool {
		_, in := p.Values.Op.Input(field)
		return in != nil
	}
	for _, m := range messages {
		if m.SaysFailure() && !notice.OfOtherForm(m.Node, isInput) {
			return true
		}
	}
	return slices.ContainsFunc(notice.Alerts(shown), func(a notice.Alert) bool {
		isElsewhere := notice.InPopup(a.Node) || notice.OfOtherForm(a.Node, isInput)
		return a.Kind == notice.Error && !isElsewhere && !reading.SaysNothingFound(a.Text)
	})
}

// isAboutQuery reports whether a line says that nothing was found, or only repeats
// what was searched for, which may well be "error".
func (p Page) isAboutQuery(line string) bool {
	for _, input := range p.Values.Given {
		if query, isText := input.Value.(jsontree.String); isText && !words.Of(string(query)).IsEmpty() {
			rest := strings.ReplaceAll(string(words.Of(line)), string(words.Of(string(query))), " ")
			if rest != string(words.Of(line)) && !(notice.Message{Text: rest}).SaysFailure() {
				return true
			}
		}
	}
	return reading.SaysNothingFound(line)
}

func isLoading(m notice.Message) bool {
	const placeholderWords = 3
	return len(text.Words(m.Text)) <= placeholderWords && words.Of(m.Text).Has(loadingWords)
}

func fetches(script string) bool {
	return slices.ContainsFunc(fetchCalls, func(call string) bool { return strings.Contains(script, call) })
}

// isProgram tells a script that runs from one that holds data or a template.
func isProgram(script *html.Node) bool {
	kind := strings.ToLower(page.Attr(script, "type"))
	return kind == "" || kind == "module" || strings.Contains(kind, "script")
}
