package application

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/text"
)

// Evidence is what an application showed of itself. Add to it with [Evidence.Add]
// and [Evidence.Entered].
type Evidence struct {
	Calls  []har.Entry
	Lists  []List    // in the answers to Calls; of one address, those of the latest step that gave records
	Shown  []Shown   // the most used first
	Opened []*Record // each from its list
	Forms  []*Form
	// ForForms are the calls that were made to show a form for a new record.
	ForForms []har.Entry

	isIndexed bool // its lists are those of an API's index
	entered   []entered
	names     map[string]jsontree.Value // all records, by their titles
}

// A List is a list of records in an answer.
type List struct {
	Call    int    // its place among the calls
	Pointer string // its place in the answer
	Records jsontree.Array

	request har.Request
}

// A Shown is a list whose records were in view.
type Shown struct {
	List  List
	View  string // the view's path, if it has one
	Label string // of the menu's entry that leads there, if known
	// Noun is set if the server draws its records, whose actions go by this name.
	Noun string
	// Links are those with which its rows lead to such records.
	Links []webpage.RecordLink
	Page  *page.Page // as it was drawn, if known
}

// A Record is one that was opened.
type Record struct {
	List  List
	Index int
	Title string
	// The calls from FirstCall up to EndCall were made to show it.
	FirstCall, EndCall int
}

// An Entry is what was typed or chosen in a control.
type Entry struct {
	screen.Control // as it was before
	Text           string
}

// A Form is one that was filled in, and whose request was held back.
type Form struct {
	List     List
	Record   *Record          // that it edits; nil if it makes a new one
	Controls []screen.Control // all that it showed
	Entries  []Entry
	Picks    []Entry // in lists that scripts draw, which show their options' labels and not their values
	Unsent   []har.Entry
	Button   string // the label of the last that was pressed to save it
}

// entered is an entry in a search or a filter, with the calls that followed.
type entered struct {
	Entry
	calls []har.Entry
}

// Add takes in calls.
func (e *Evidence) Add(calls []har.Entry) {
	if e.names == nil {
		e.names = map[string]jsontree.Value{}
	}
	first := len(e.Calls)
	for _, call := range calls {
		e.Calls = append(e.Calls, call)
		if call.Response.Status != http.StatusOK || onlyCounts(call) {
			continue
		}
		for _, l := range listsOf(answerOf(call), "", 0) {
			l.Call, l.request = len(e.Calls)-1, call.Request
			// An application that loads more as one scrolls still shows the earlier page.
			isReplaced := func(old List) bool { return old.Key() == l.Key() && old.Call < first }
			e.Lists = append(slices.DeleteFunc(e.Lists, isReplaced), l)
			for _, record := range l.Records {
				e.names[titleIn(record)] = record
			}
		}
	}
}

// Entered notes that the calls from the nth on followed entries in a search or in filters.
func (e *Evidence) Entered(n int, entries ...Entry) {
	for _, entry := range entries {
		e.entered = append(e.entered, entered{entry, slices.Clone(e.Calls[n:])})
	}
}

// NamesRecord reports whether label is the title of a record of some list.
func (e *Evidence) NamesRecord(label string) bool { return e.names[label] != nil }

// NamesUnread reports whether label is the title of a record that [IsUnread].
func (e *Evidence) NamesUnread(label string) bool { return IsUnread(e.names[label]) }

// AsksForList reports whether call asked for a page of records, or was given some.
func AsksForList(call har.Entry) bool {
	return List{request: call.Request}.IsPaged() || listsOf(answerOf(call), "", 0) != nil
}

func answerOf(call har.Entry) jsontree.Value {
	answer, _ := jsontree.Parse(call.Response.Body.Data) // what is no JSON has no lists
	return answer
}

// onlyCounts reports whether call asked a list's address for no more than its length,
// as by limit=1, or was given one stub in place of records.
func onlyCounts(call har.Entry) bool {
	lists := listsOf(answerOf(call), "", 0)
	if len(lists) != 1 || len(lists[0].Records) != 1 {
		return false
	}
	stub, _ := lists[0].Records[0].(jsontree.Object)
	sent := sentBy(call.Request)
	asksForOne := slices.ContainsFunc(sent, func(m jsontree.Member) bool { return route.IsPageSizeKey(m.Key) && spell(m.Value) == "1" })
	return asksForOne || len(stub) == 1 && titleIn(stub) == "" && len(sent) > 0
}

// maxListDepth is how many objects may be around a list, as in data.search.issues.edges.
const maxListDepth = 4

func listsOf(v jsontree.Value, at string, depth int) []List {
	if items, _ := v.(jsontree.Array); len(items) > 0 {
		if kind := jsontree.Kind(items[0]); kind == "object" || kind == "array" {
			return []List{{Pointer: at, Records: items}}
		}
	}
	object, _ := v.(jsontree.Object)
	_, isRecord := object.Get("id")
	if isRecord && len(shape.NamingKeys(v)) > 1 || depth == maxListDepth { // a record's lists are its parts
		return nil
	}
	var found []List
	for _, m := range object {
		found = append(found, listsOf(m.Value, jsontree.Join(at, m.Key), depth+1)...)
	}
	return found
}

// Key is the same for all pages and selections of l.
func (l List) Key() string {
	u, err := url.Parse(l.request.URL)
	if err != nil {
		return l.Pointer
	}
	for _, p := range route.Parse(u, "").Query {
		if route.IsRoutingKey(p.Key) {
			u.Path += "&" + p.Value
		}
	}
	return l.request.Method + " " + u.Path + "#" + l.Pointer
}

// IsPaged reports whether l was asked for a page at a time.
func (l List) IsPaged() bool {
	return slices.ContainsFunc(sentBy(l.request), func(m jsontree.Member) bool {
		return route.IsPageKey(m.Key) || route.IsPageSizeKey(m.Key) || route.MayBeOffsetKey(m.Key)
	})
}

// maxShown is how many records of a list are looked for on a screen.
const maxShown = 200

// FullestFirst returns the places of l's records, those with the most values first.
func (l List) FullestFirst() []int {
	places, values := make([]int, min(len(l.Records), maxShown)), map[int]int{}
	for i := range places {
		places[i] = i
		jsontree.Walk(l.Records[i], func(_ string, v jsontree.Value) {
			if !isEmpty(v) {
				values[i]++
			}
		})
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return places
}

// Names returns, for each record, the texts by which it may be shown, its title first.
// A text that many records have, such as a status, names none.
func (l List) Names() [][]string {
	const shortest = 3
	names, holders := make([][]string, min(len(l.Records), maxShown)), map[string]int{}
	for i := range names {
		names[i] = textsIn(l.Records[i])
		for j, name := range names[i] {
			names[i][j] = readable(name)
		}
		for _, text := range slices.Compact(slices.Sorted(slices.Values(names[i]))) {
			holders[text]++
		}
	}
	few := max(1, len(names)/20)
	for i := range names {
		names[i] = slices.DeleteFunc(append([]string{titleIn(l.Records[i])}, names[i]...), func(name string) bool {
			return len(name) < shortest || holders[name] > few
		})
	}
	return names
}

// ID returns that of l's ith record, or "".
func (l List) ID(i int) string {
	id, _ := jsontree.Child(l.Records[i], idKey(l.Records[i], ""))
	return jsontree.Text(id)
}

// KeyOf returns the key under which a record of l has id, or "". Any field may have a number by chance.
func (l List) KeyOf(id string) string {
	key := ""
	for _, record := range l.Records {
		if id != "" && !route.IsNumber(id) {
			key = cmp.Or(key, memberWith(record, jsontree.String(id)))
		}
	}
	return key
}

var (
	isReadMark   = text.Set(`read isread seen isseen viewed opened`)
	isUnreadMark = text.Set(`unread isunread unseen isnew`)
)

// IsUnread reports whether record says that nobody has looked at it. Reading it may change that.
func IsUnread(record jsontree.Value) bool {
	unread := false
	jsontree.Walk(record, func(key string, v jsontree.Value) {
		key = strings.TrimSuffix(text.Fold(key), "at")
		isMarked := isUnreadMark(key) && !isEmpty(v) || isUnreadMark(strings.ToLower(jsontree.Text(v)))
		unread = unread || isMarked || isReadMark(key) && isEmpty(v)
	})
	return unread
}

func textsIn(record jsontree.Value) []string {
	var texts []string
	jsontree.Walk(record, func(_ string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok {
			texts = append(texts, strings.Join(strings.Fields(string(s)), " "))
		}
	})
	return texts
}

func titleIn(record jsontree.Value) string {
	title, _ := jsontree.Find(record, cmp.Or(draft.TitleIn(record, ""), "/title"))
	return jsontree.Text(title)
}

func isEmpty(v jsontree.Value) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}", "false", "0"}, string(jsontree.Encode(v)))
}

// sentBy returns the values of a request's query and of its body's top level.
func sentBy(req har.Request) jsontree.Object {
	var sent jsontree.Object
	if u, err := url.Parse(req.URL); err == nil {
		sent = membersOf(u.Query())
	}
	body, _ := bodyOf(req).(jsontree.Object)
	return append(sent, body...)
}

// bodyOf returns a request's JSON, or its form as an object of texts, or nil.
func bodyOf(req har.Request) jsontree.Value {
	if body, err := jsontree.Parse(req.Body.Data); err == nil || len(req.Body.Data) == 0 {
		return body
	}
	const maxMemory = 32 << 20 // more than any body that is kept, so that no file is written
	parsed := http.Request{
		Method: http.MethodPost, URL: &url.URL{},
		Header: http.Header{"Content-Type": {req.Body.Type}}, Body: io.NopCloser(bytes.NewReader(req.Body.Data)),
	}
	_ = parsed.ParseMultipartForm(maxMemory) // it reads a plain form first, and then says that it is no multipart
	return membersOf(parsed.PostForm)
}

func membersOf(form url.Values) jsontree.Object {
	var members jsontree.Object
	for _, key := range slices.Sorted(maps.Keys(form)) {
		var value jsontree.Value = jsontree.String(form.Get(key))
		if len(form[key]) > 1 {
			value = jsontree.Strings(form[key])
		}
		members = append(members, jsontree.Member{Key: key, Value: value})
	}
	return members
}
