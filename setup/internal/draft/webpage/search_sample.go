package webpage

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/form/formdata"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A Search is two addresses whose answers show how a site gives its results.
type Search struct {
	Key   string   // of the query, for the words
	Word  string   // that Found has in its path, if there is no Key
	Found *url.URL // should find some; nil if the page is such an answer itself
	Empty *url.URL // should find none
	Clear *url.URL // asks as the form stood; nil if the page is an answer itself
	IsOwn bool     // it narrows the page's list, and is not the whole site's

	// IsPost says that the form goes by POST, so the site may pass over these addresses.
	IsPost bool
	// Button is what the form's button adds to a search of the list's own. The addresses
	// lack it, as a link would.
	Button route.Part
}

// WithButton returns s with its button in each address.
func (s Search) WithButton() *Search {
	for _, u := range []**url.URL{&s.Found, &s.Empty, &s.Clear} {
		*u = route.With(*u, s.Button)
	}
	return &s
}

// A SearchSample is the answers to a [Search]. Either may be nil.
type SearchSample struct {
	Key, Word    string
	Found, Empty *extract.Answer
	// Post, if set, is how a script has asked for them. Their addresses have the words all the same.
	Post *Post
	// Asked is the address that gave Found, if the site passes each search on to another.
	Asked *url.URL
	// Table is the [Page.TableName] of the list that was searched.
	Table string
	// Scopes are the records that this list lies within.
	Scopes []Scope
}

// Unfindable is a word that no site has, nor anything spelled like it.
const Unfindable = "zqxjkvwp"

// search returns the addresses that the page's best search form sends, or nil.
// It takes a word to look for from list, which may be the page itself.
func (s *sourcePage) search(list *sourcePage) *Search {
	if key := s.route.SearchKey(); key != "" && s.list != nil {
		return &Search{Key: key, Empty: route.With(s.URL(), route.Part{Key: key, Value: Unfindable}), IsOwn: true}
	}
	var best *Search
	word := list.commonWord()
	for _, f := range s.forms {
		key := wordsField(f)
		if key == "" || word == "" {
			continue
		}
		if search := s.searchBy(f, key, word, list); search.worth() > best.worth() {
			best = search
		}
	}
	return best
}

// GuessedSearches returns what a script may ask for the page's list, if that has a
// search box without a name. Only the site's answer shows whether one is right.
func (p *Page) GuessedSearches() []*Search {
	s := p.source
	isBox := func(n *node) bool {
		says := words.Of(n.attr("type"), n.attr("placeholder"), n.attr("aria-label"))
		return n.is(atom.Input) && n.attr("name") == "" && !n.unseen && says.Has(words.Search)
	}
	word := s.commonWord()
	if word == "" || !slices.ContainsFunc(s.tree.nodes, isBox) {
		return nil
	}
	var guesses []*Search
	for _, key := range []string{"search", "q"} {
		asking := func(word string) *url.URL { return route.With(s.URL(), route.Part{Key: key, Value: word}) }
		guesses = append(guesses, &Search{Key: key, Found: asking(word), Empty: asking(Unfindable), IsOwn: true})
	}
	return guesses
}

// searchBy returns the search for word in the field key of f, or nil.
func (s *sourcePage) searchBy(f *form.Form, key, word string, list *sourcePage) *Search {
	asking := func(word string, b *form.Button) *url.URL {
		return s.searchAddress(f, jsontree.Object{{Key: key, Value: jsontree.String(word)}}, b)
	}
	b := f.MainButton()
	found := asking(word, b)
	if found == nil {
		return nil
	}
	search := &Search{Key: key, IsPost: f.Target(b).Method != http.MethodGet}
	postsElsewhere := search.IsPost && contradicts(f, list.route)
	search.IsOwn = list.isAnsweredBy(s.parse(found)) && !postsElsewhere
	if search.IsOwn && b != nil && b.Name != "" && !form.IsIntent(b.Name) && !page.HasAttr(b.Node, "formaction") {
		search.Button, b = route.Part{Key: b.Name, Value: b.Value}, nil
	}
	search.Found, search.Empty, search.Clear = asking(word, b), asking(Unfindable, b), s.searchAddress(f, nil, b)
	return search
}

// worth ranks searches. A list's own is worth more than the whole site's.
func (s *Search) worth() int {
	if s == nil {
		return 0
	}
	return int(1 + 2*oneIf(s.IsOwn) + oneIf(!s.IsPost))
}

// contradicts reports whether a hidden field of f asks for another list than the one at r.
func contradicts(f *form.Form, r route.Route) bool {
	return slices.ContainsFunc(f.Fields, func(field *form.Field) bool {
		ours := r.Get(field.Name)
		isOfVisit := field.IsToken() || route.IsListSetting(field.Name) || route.IsID(field.Text())
		return field.Type == "hidden" && !isOfVisit && ours != nil && ours.Value != field.Text()
	})
}

// isAnsweredBy reports whether r is the address of s, perhaps narrowed.
func (s *sourcePage) isAnsweredBy(r route.Route) bool {
	choosesOther := func(ours, theirs route.Route) bool {
		return slices.ContainsFunc(ours.Query, func(p route.Part) bool {
			other := theirs.Get(p.Key)
			return p.ChoosesPage() && (other == nil || other.Value != p.Value)
		})
	}
	here := s.parse(s.URL())
	return r.Path() == here.Path() && !choosesOther(r, here) && !choosesOther(here, r)
}

// wordsField returns the name of the field that a search takes its words in, or "".
func wordsField(f *form.Form) string {
	if f.Purpose() != form.Search {
		return ""
	}
	best, most := "", 0
	for _, field := range f.Fields {
		if fit := fitForWords(f, field); fit > most {
			best, most = field.Name, fit
		}
	}
	return best
}

var (
	isNameWord     = text.Set(`name title subject summary lastname surname`)
	narrowingWords = words.NewList(`filter`, words.Search)
)

// fitForWords ranks the fields of a search. Setup sends it unasked, so it is 0
// unless the field or the button says so too.
func fitForWords(f *form.Form, field *form.Field) int {
	namesColumn := field.Name == "key" && f.Field("value") != nil
	if field.Type != "text" && field.Type != "search" || field.Hidden || field.Unseen || namesColumn || savesSearch(field) {
		return 0
	}
	said := text.Words(field.Name)
	isQuery := route.IsSearchKey(field.Name) || strings.HasSuffix(text.Fold(field.Name), "filter")
	saysSo := field.Type == "search" || slices.Contains(said, "filter") || words.Of(field.Name, field.Label).Has(words.Search)
	button := f.MainButton()
	switch {
	case isQuery:
		return 4
	case !saysSo && (button == nil || !words.Of(button.Label).Has(narrowingWords)):
		return 0
	case isNameWord(said...):
		return 3
	case len(text.Words(field.Label)) <= 2 && isNameWord(text.Words(field.Label)...):
		return 2
	}
	return 1
}

// savesSearch reports whether field is like "Save search as", which makes a search a change.
func savesSearch(field *form.Field) bool {
	said := text.Words(field.Label)
	return len(said) > 0 && words.Of(said[0]).Is(words.Save)
}

// searchAddress returns the address that has all that f sends with values and the
// button b, which may be nil. It is nil unless that is on the page's origin.
func (s *sourcePage) searchAddress(f *form.Form, values jsontree.Object, b *form.Button) *url.URL {
	filled, err := f.Fill(values)
	if err != nil {
		return nil
	}
	submission, err := filled.Submit(b)
	if err != nil || !address.SameOrigin(submission.URL, s.URL()) {
		return nil
	}
	plain := s.withoutCommands(f, true)
	submission.Entries = slices.DeleteFunc(submission.Entries, func(e formdata.Entry) bool {
		return f.Field(e.Name) != nil && plain.Field(e.Name) == nil
	})
	return asGET(submission)
}

// asGET returns the address that has all that s sends.
func asGET(s *form.Submission) *url.URL {
	own := s.URL.RawQuery
	if s.Method == http.MethodGet {
		own = "" // a browser replaces it
	}
	s.Method = http.MethodGet
	to := s.Request().URL
	to.RawQuery = strings.Trim(own+"&"+to.RawQuery, "&")
	return to
}

var isTooCommon = text.Set(`about after also been from have here into more page that their there they this were
	what when which will with your`)

// commonWord returns the word that most of the page's titles have, or else the
// most frequent one in its content.
func (s *sourcePage) commonWord() string {
	var said string
	if s.list == nil {
		said = page.Text(reading.Main(s.page))
	} else {
		r := s.list.fieldFinder()
		areNames := r.titles != nil && (len(r.titles) == 1 || !sayTheSame(r.titles)) // and no buttons
		for i, n := range r.records {
			switch {
			case areNames && address.IsID(r.titles[i].text()):
				said += " " + n.longestWords()
			case areNames && !strings.Contains(r.titles[i].text(), "@"):
				said += " " + r.titles[i].text()
			default:
				said += " " + n.firstWords()
			}
		}
	}
	word, count := mostFrequent(said)
	// Names such as SalesBudget share only their parts.
	if part, shared := mostFrequent(strings.Join(text.Words(said), " ")); count < minRecords && shared >= minRecords {
		return part
	}
	return word
}

func mostFrequent(said string) (best string, count int) {
	const minWord, maxWord = 4, 20
	counts := map[string]int{}
	for _, word := range strings.FieldsFunc(strings.ToLower(said), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if width(word) >= minWord && width(word) <= maxWord && !isTooCommon(word) && !words.Of(word).Has(words.Edit) {
			counts[word]++
		}
		if counts[word] > counts[best] {
			best = word
		}
	}
	return best, counts[best]
}

// longestWords returns the text of a record that has the most words, which is most often its subject.
func (n *node) longestWords() (longest string) {
	count := func(s string) int {
		return len(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }))
	}
	for d := range n.visible(outlineLimit) {
		if said := d.ownText(); !address.IsID(said) && count(said) > count(longest) {
			longest = said
		}
	}
	return longest
}

// firstWords returns the first text of a record that has words, which is most often its name.
func (n *node) firstWords() string {
	for d := range n.visible(outlineLimit) {
		if said := d.ownText(); d.linked == 0 && strings.ContainsFunc(said, unicode.IsLetter) {
			return said
		}
	}
	return n.text()
}
