package webpage

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// isFormVerb knows the words that any form might have in its address or on its button.
var isFormVerb = text.Set(`new write insert add create save submit post send proc process update ok action form do php
	edit change modify apply go`)

// changeName names the action by what it does, and to what.
func (a *formAction) changeName(page route.Route, edits bool) string {
	verb, noun := a.buttonVerb(), thingOf(a.target)
	if noun == "" || noun == verb {
		noun = thingOf(page)
	}
	noun = text.Singular(cmp.Or(noun, "form"))
	switch {
	case a.deletes() && !words.Of(verb).Has(words.Delete):
		return "delete-" + noun
	case verb != "":
		return withNoun(verb, noun)
	case a.offersActions():
		return "act-on-selected-" + noun
	case edits:
		return "update-" + noun
	case draft.ID(a.intent()) != "":
		return withNoun(draft.ID(a.intent()), noun)
	case a.isGET() && isOnlyVerbs(a.label()):
		return "send-" + noun
	case a.isGET():
		return withNoun(cmp.Or(draft.ID(a.label()), "send"), noun)
	case len(a.target.Segments) > 1 && isOnlyVerbs(a.target.Segments[len(a.target.Segments)-1].Value):
		return "post-" + noun
	}
	name := draft.NameOf(http.MethodPost, a.op.Path, false)
	if said := draft.ID(a.label()); noun == "form" && strings.Contains(said, "-") && !isOnlyVerbs(said) && a.drafter.keepValues {
		return said // its address names nothing, but its button does: "Create database"
	}
	if strings.HasPrefix(name, "update-") && !showsEditForm(page) && a.Has("text", "textarea") {
		return "post-to-" + noun // such as a comment, sent to its record's address
	}
	return name
}

func (a *formAction) deletes() bool {
	return a.button != nil && a.button.Kind == form.Delete ||
		a.MethodOverride() == http.MethodDelete ||
		words.Of(a.intent(), path.Base(a.sent.URL.Path)).Has(words.Delete)
}

// offersActions reports whether the form asks what to do with the rows that are ticked.
func (a *formAction) offersActions() bool {
	choosesAction := func(field *form.Field) bool { return field.Type == "select" && form.IsIntent(field.Name) }
	return a.Has("checkbox") && slices.ContainsFunc(a.Fields, choosesAction)
}

func (a *formAction) asksAnything() bool {
	return slices.ContainsFunc(a.Fields, func(field *form.Field) bool { return !field.Hidden })
}

func (a *formAction) label() string {
	if a.button == nil {
		return ""
	}
	return text.Line(a.button.Label, 24)
}

// buttonVerb returns what sets the button apart from the form's others, or "" if it
// only saves the form.
func (a *formAction) buttonVerb() string {
	if a.button == nil {
		return ""
	}
	isMain := a.button == a.MainButton()
	hasChoice := slices.ContainsFunc(usefulButtons(a.Form), func(b *form.Button) bool { return b.Label != a.button.Label })
	verb := draft.ID(a.label())
	first, rest, _ := strings.Cut(verb, "-")
	namesChange := words.Of(first).Has(words.Change) && (!isFormVerb(first) || strings.HasPrefix(rest, "to-"))
	switch {
	case isMain && (isOnlyVerbs(verb) || words.Of(a.label()).Has(words.Save)):
		return ""
	case isMain && !hasChoice && !namesChange: // such as "Yes" or "Update profile"
		return ""
	}
	// A switch may show its state, "Unread", and be named for its deed, mark_as_read.
	deed := text.Words(a.button.Name)
	if rest == "" && len(deed) > 1 && words.Of(deed[0]).Has(words.Change) && !isFormVerb(deed[0]) && !slices.Contains(deed, first) {
		return draft.ID(a.button.Name)
	}
	return cmp.Or(verb, draft.ID(withoutID(a.button.Value)), draft.ID(a.button.Name))
}

func isOnlyVerbs(s string) bool {
	said := text.Words(s)
	return len(said) > 0 && !slices.ContainsFunc(said, func(word string) bool { return !isFormVerb(word) })
}

var isParticle = text.Set(`up in out off on now new all it me`)

// withNoun adds noun to a verb that does not name its object, as "reset-password" does.
func withNoun(verb, noun string) string {
	said := strings.Split(verb, "-")
	hasObject := len(said) > 1 && !isParticle(said[len(said)-1]) || strings.Contains(verb, noun)
	if hasObject || noun == "form" && verb != "send" {
		return verb
	}
	return verb + "-" + noun
}

// thingOf returns what an address is about, passing over its verbs, or "".
func thingOf(r route.Route) string {
	r = r.Clone()
	for i, p := range r.Segments {
		nouns := slices.DeleteFunc(text.Words(p.Text()), func(word string) bool {
			return isFormVerb(word) && word != "post" || words.Of(word).Is(words.Delete)
		})
		r.Segments[i].Value = strings.Join(nouns, "-")
	}
	// What stands ahead of an id, or is in the plural, is surely no verb.
	for i, p := range slices.Backward(r.Segments) {
		isCollection := route.NamesMany(p.Value) || i+1 < len(r.Segments) && r.Segments[i+1].Input != ""
		if noun := nounOf(route.Route{Segments: r.Segments[i : i+1], Query: r.Query}); isCollection && noun != "" {
			return noun
		}
	}
	return nounOf(r)
}

// changeDesc does not quote the title of a record's page, since the action is for every record.
func (a *formAction) changeDesc(page route.Route, edits bool) string {
	desc := "Send the form"
	if label := a.label(); label != "" && a.drafter.keepValues {
		desc = "Press “" + label + "” in the form"
	}
	if len(page.Inputs()) > 0 {
		desc += " of the page " + page.Path()
	} else {
		desc = a.drafter.describe(desc, a.source)
	}
	if a.op.Form != nil && !a.deletes() && (edits || a.HasText()) {
		desc += "; fields left out keep their values"
	}
	return desc
}
