package form

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// showsChange reports whether anything in p points to a change. That outweighs
// every sign of a search, since a search runs without an approval.
func (p *press) showsChange() bool {
	switch {
	case p.asksForContent(), len(p.passwordControls()) > 0, p.Field("_method") != nil:
		return true
	case slices.ContainsFunc(p.typedFields(), isEmailField):
		return true
	case p.button != nil && p.button.Kind == Delete:
		return true
	case p.label.Has(words.Change), p.label.Has(passwordWords):
		return true
	case p.command.Has(words.Change), (p.command + p.markup).Has(storingWords):
		return true
	case p.label.Has(words.Search), p.isSearchBox(), p.label.Is(filterWords) && p.target.Method == http.MethodGet && p.staysOnPage():
		return false // markup is full of words such as "block" and "edit", and these count for more
	}
	return p.path.Has(words.Change) || p.unspoken().Has(changeTopics)
}

// isSearchBox reports whether all that a person types is one line, which says that it searches.
func (f *Form) isSearchBox() bool {
	typed := f.typedFields()
	return len(typed) == 1 && saysItSearches(typed[0])
}

func isEmailField(field *Field) bool {
	if field.Type == "email" {
		return true
	}
	return !isQueryBox(field) && (field.called() + words.Of(field.Text())).Has(emailWords)
}

// showsSearch reports whether p's role, controls or button say that it only asks.
// A POST needs more than a GET, and the word "filter" is not enough for it: that
// is also what mail programs call a rule.
func (p *press) showsSearch() bool {
	fields := p.askedFields()
	if len(fields) == 0 {
		return false
	}
	hasQueryBox := slices.ContainsFunc(fields, isQueryBox)
	saysSearch := p.hasSearchRole() || p.unspoken().Has(words.Search)
	switch {
	case p.label.Has(words.Search):
		return true
	case p.target.Method == http.MethodPost:
		return p.postsSearch(fields, saysSearch)
	case !p.isPlainButton() && !p.label.Has(filterWords) && !p.label.Has(showWords): // it may be a verb in another language
		return saysSearch || p.isSearchBox() || hasQueryBox && p.Field("q") != nil
	}
	return saysSearch || hasQueryBox || p.narrowsList(fields) || p.isCaptionedSearch()
}

// isCaptionedSearch reports whether the form starts with a few words such as "Search and filter".
func (p *press) isCaptionedSearch() bool {
	const maxWords = 4
	for n := range p.Node.Descendants() {
		if said := strings.Fields(n.Data); n.Type == html.TextNode && len(said) > 0 {
			goesOnToFilter := len(said) <= maxWords && words.Of(said[len(said)-1]).Has(filterWords)
			return words.Of(said[0]).Has(words.Search) && (len(said) <= 2 || goesOnToFilter)
		}
	}
	return false
}

// askedFields returns the fields that say what is wanted. Settings do not.
func (p *press) askedFields() []*Field {
	return slices.DeleteFunc(slices.Clone(p.Fields), func(field *Field) bool {
		return field.Hidden || field.Type != "search" && words.Of(field.Name).Has(settingWords) && !isQueryBox(field)
	})
}

// isPlainButton reports whether the button says nothing of its own.
func (p *press) isPlainButton() bool {
	isIcon := p.button != nil && len(p.button.Label) == 1 // a letter of an icon font
	return p.label.IsEmpty() || isIcon || p.label.Is(neutralWords)
}

func (p *press) postsSearch(fields []*Field, saysSearch bool) bool {
	if !p.isPlainButton() && !p.label.Has(showWords) {
		return false
	}
	// Some frameworks make a whole page one form, with a button for each job.
	sharesForm := slices.ContainsFunc(p.Buttons, func(b *Button) bool { return b.ID != p.button.ID })
	if sharesForm && !p.buttonMarkup.Has(words.Search) {
		return false
	}
	if p.command.Has(words.Search) {
		return true
	}
	// A bar of searches may also have a box that checks a book in, and call them all alike.
	if p.sharesSearchBar() && !slices.ContainsFunc(fields, tellsPersonItSearches) {
		return false
	}
	return p.isSearchBox() || saysSearch && (len(p.typedFields()) == 1 || slices.ContainsFunc(fields, isQueryBox))
}

// sharesSearchBar reports whether what closely wraps the form is marked as a search, and has other forms too.
func (p *press) sharesSearchBar() bool {
	bar := p.Node
	for range maxLevels {
		if bar = bar.Parent; bar == nil || bar.Type != html.ElementNode {
			return false
		}
		if isMarkedAsSearch(bar) || markupOf(bar).Has(words.Search) {
			for n := range bar.Descendants() {
				if page.Is(n, atom.Form) && n != p.Node {
					return true
				}
			}
		}
	}
	return false
}

func tellsPersonItSearches(field *Field) bool {
	return field.Type == "search" || words.Of(field.Label, page.Attr(field.Node, "placeholder")).Has(words.Search)
}

func isMarkedAsSearch(n *html.Node) bool {
	return n.Data == "search" || strings.EqualFold(page.Attr(n, "role"), "search")
}

// narrowsList reports whether fields filter or sort a list, or jump to a part of it.
func (p *press) narrowsList(fields []*Field) bool {
	if (p.label + p.unspoken()).Has(filterWords) {
		return true
	}
	var starts, ends bool
	for _, field := range fields {
		called := field.called()
		if called.Has(words.Change) { // such as "Move to category"
			continue
		}
		if called.Has(filterWords) || offersAny(field) || len(fields) == 1 && called.Has(jumpWords) {
			return true
		}
		starts = starts || called.Has(rangeStarts)
		ends = ends || called.Has(rangeEnds)
	}
	return starts && ends && p.staysOnPage()
}

// offersAny reports whether field's first choice is "all", which only a filter can mean.
func offersAny(field *Field) bool {
	return field.Type == "select" && len(field.Choices) > 1 && words.Of(field.Choices[0].Label).Has(anyChoiceWords)
}

// isQueryBox reports whether field takes the words to look for.
func isQueryBox(field *Field) bool {
	if field.Type != "text" && field.Type != "search" {
		return false
	}
	return saysItSearches(field) || words.Of(field.Name).Is(queryNames) || field.called().Has(queryWords)
}

func saysItSearches(field *Field) bool {
	n := field.Node
	said := field.called() + words.Of(page.Attr(n, "class"), page.Attr(n, "title"), page.Attr(n, "role"))
	return field.Type == "search" || said.Has(words.Search) || words.Of(field.Text()).Has(words.Search)
}

// hasSearchRole reports whether the form, or what closely wraps it, is marked as a search.
func (p *press) hasSearchRole() bool {
	n := p.Node
	for level := 0; level < maxLevels && n != nil && n.Type == html.ElementNode; level++ {
		if isMarkedAsSearch(n) {
			return true
		}
		n = n.Parent
	}
	wrapper := p.Node.Parent
	return page.Is(wrapper, atom.Div, atom.Li, atom.Span, atom.Td) && markupOf(wrapper).Has(words.Search)
}
