package application

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// openSearch gives the words of a search an input of their own, if the application
// sent them inside something else.
func (d *drafter) openSearch(k *kind) {
	list := d.Spec.Operation(k.list)
	for _, e := range d.evidence.entered {
		for _, call := range e.calls {
			if e.Options != nil || d.actionOf(call.Request) != list {
				continue
			}
			for _, m := range valuesOf(list, call.Request) {
				sent, isText := m.Value.(jsontree.String)
				_, in := list.Input(m.Key)
				if isText && in.Const == nil && string(sent) != e.Text && strings.Contains(string(sent), e.Text) {
					d.wrapSearch(k, in, string(sent), e.Text)
					return
				}
				if !isText && in.Const == nil && slices.Contains(textsIn(m.Value), e.Text) && !strings.Contains(spell(m.Value), "{{") {
					d.wrapSearchInObject(k, in, call, e.Text)
					return
				}
			}
		}
	}
}

// wrapSearch drafts the search in which in had word within sent.
func (d *drafter) wrapSearch(k *kind, in *spec.Input, sent, word string) {
	list := d.Spec.Operation(k.list)
	parsed, _ := jsontree.Parse([]byte(sent))
	object, _ := parsed.(jsontree.Object)
	place, _ := list.Input(in.Name)
	if len(object) == 1 && isSame(object[0].Value, jsontree.String(word)) && place == spec.InQuery && in.Default == nil && !in.Required {
		*list, _ = withMember(*list, in.Name, object[0].Key, spec.Input{Desc: searchDesc}) // filter={"q":"…"}
		return
	}
	if strings.Contains(sent, "{{") {
		return
	}
	q := wordsInput(list)
	// The words must not be able to end their quotes, and go on as the site's language.
	if quoted := `"` + word + `"`; strings.Count(sent, quoted) == strings.Count(sent, word) {
		word, q.Encode = quoted, "quote"
	} else {
		q.Pattern, q.Desc = `[^'"\\]+`, searchDesc+", without quotes"
	}
	in.Desc = ""
	template := strings.ReplaceAll(sent, word, string(placeholderOf(q)))
	d.addSearch(k, q, jsontree.Object{{Key: in.Name, Value: jsontree.String(template)}})
}

// wrapSearchInObject drafts the search that call made, in which the object in had word.
// What else only that call sent, such as how its conditions are joined, goes with it.
func (d *drafter) wrapSearchInObject(k *kind, in *spec.Input, call har.Entry, word string) {
	list := d.Spec.Operation(k.list)
	q, listed := wordsInput(list), valuesOf(list, k.List.request)
	var fixed jsontree.Object
	for _, m := range valuesOf(list, call.Request) {
		old, _ := listed.Get(m.Key)
		_, sent := list.Input(m.Key)
		goesWithIt := old == nil && !strings.Contains(spell(m.Value), "{{") && sent != list.PageInput() && !isPageSize(sent)
		if m.Key == in.Name || goesWithIt {
			fixed = fixed.With(m.Key, replaced(m.Value, jsontree.String(word), placeholderOf(q)))
		}
	}
	d.addSearch(k, q, fixed)
}

func wordsInput(list *spec.Operation) spec.Input {
	name := "q"
	if namesOf(list)[name] {
		name = "words"
	}
	return spec.Input{Name: namesOf(list).Input(name).Name, Required: true, Desc: searchDesc}
}

// addSearch adds a copy of k's list with the input q, which the inputs that are fixed hold.
func (d *drafter) addSearch(k *kind, q spec.Input, fixed jsontree.Object) {
	search := cloneRead(*d.Spec.Operation(k.list))
	for _, m := range fixed {
		_, holder := search.Input(m.Key)
		*holder = spec.Input{Name: holder.Name, Wire: holder.Wire, Const: m.Value}
	}
	search.Params = append(search.Params, q)
	search.Name = "search-" + strings.TrimPrefix(search.Name, "list-")
	search.Desc = draft.Phrase(search.Name)
	k.search = d.Add(search)
}

// cloneRead returns a copy of read whose inputs may be changed.
func cloneRead(read spec.Operation) spec.Operation {
	read.Params, read.Query = slices.Clone(read.Params), slices.Clone(read.Query)
	if read.Body != nil {
		read.Body = cloneBody(read.Body)
	}
	return read
}

// withMember is [withInput] for the member key of the JSON object that holder, a query input, sends.
func withMember(list spec.Operation, holder, key string, in spec.Input) (spec.Operation, string) {
	list = cloneRead(list)
	in.Name = namesOf(&list).Input(key).Name
	list.Params = append(list.Params, in)
	_, outer := list.Input(holder)
	members, _ := outer.Const.(jsontree.Object)
	members = append(slices.Clone(members), jsontree.Member{Key: key, Value: jsontree.String("{{" + in.Name + "}}")})
	*outer = spec.Input{Name: outer.Name, Wire: outer.Wire, Const: members}
	return list, in.Name
}

// usualSearchKeys are tried for a list whose search the tour did not find.
var usualSearchKeys = []string{"q", "search", "keyword"}

// findSearch gives k's list a search, if it has none and one of the usual keys finds a word of a title.
func (d *drafter) findSearch(k *kind) {
	list := d.Spec.Operation(k.list)
	searches := func(in spec.Input) bool { return in.Desc == searchDesc || route.IsSearchKey(in.WireName()) }
	word := rareWord(k.List.Records)
	if k.search != "" || word == "" || list.Method != http.MethodGet || slices.ContainsFunc(list.CallerInputs(), searches) {
		return
	}
	hasWord := func(record jsontree.Value) bool { return holdsWord(record, word) }
	for _, key := range usualSearchKeys {
		searching, name := withInput(*list, key, key, spec.Input{Desc: searchDesc})
		if holder := objectFilter(list, k); holder != "" {
			searching, name = withMember(*list, holder, key, spec.Input{Desc: searchDesc})
		}
		if d.selects(k, searching, name, jsontree.String(word), hasWord) {
			*list = searching
			return
		}
	}
}

// rareWord returns a word of the first title that most records lack, or "".
func rareWord(records jsontree.Array) string {
	const shortest = 4
	for word := range strings.FieldsFuncSeq(titleIn(records[0]), func(r rune) bool { return !unicode.IsLetter(r) }) {
		others := slices.DeleteFunc(slices.Clone(records), func(record jsontree.Value) bool { return holdsWord(record, word) })
		if len(word) >= shortest && 2*len(others) >= len(records) && policy.ChangeWord(word) == "" {
			return word
		}
	}
	return ""
}

func holdsWord(record jsontree.Value, word string) bool {
	return strings.Contains(strings.ToLower(strings.Join(textsIn(record), " ")), strings.ToLower(word))
}
