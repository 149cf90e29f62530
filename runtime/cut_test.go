package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// An inventor makes answers of any shape. Each list and long text has a key of
// its own, by which its parts are found again.
type inventor struct {
	*rand.Rand
	names int
}

func (v *inventor) name(kind string) string {
	v.names++
	return fmt.Sprint(kind, v.names)
}

func (v *inventor) text() jsontree.Value {
	bits := []string{"word ", "회의록", "🙂", "\n", `"`, `\`, "\x01", "<é>", "unbroken"}
	var b strings.Builder
	for length := 130 + v.IntN(1<<v.IntN(12)); b.Len() < length; {
		b.WriteString(bits[v.IntN(len(bits))])
	}
	return jsontree.String(b.String())
}

func (v *inventor) list(depth int) jsontree.Value {
	list := jsontree.Array{}
	for range v.IntN(1 << v.IntN(7-2*depth)) {
		if v.IntN(4) == 0 {
			list = append(list, jsontree.String(v.name("tag")))
		} else {
			list = append(list, v.object(depth+1).With("id", jsontree.String(v.name("r"))))
		}
	}
	return list
}

func (v *inventor) object(depth int) jsontree.Object {
	object := jsontree.Object{}
	for range v.IntN(max(5-2*depth, 2)) {
		switch kind := v.IntN(4); {
		case kind == 0 && depth < 3:
			object = object.With(v.name("list"), v.list(depth))
		case kind == 1 && depth < 3:
			object = object.With(v.name("part"), v.object(depth+1))
		case kind == 2:
			object = object.With(v.name("label"), jsontree.Int(v.IntN(100)))
		default:
			object = object.With(v.name("text"), v.text())
		}
	}
	return object
}

// A reader gathers, by key, what the results of a call have held.
type reader struct {
	texts   map[string]string
	lists   map[string][]string
	divided map[string]bool // the records that came in parts
}

func newReader() *reader {
	return &reader{map[string]string{}, map[string][]string{}, map[string]bool{}}
}

func (r *reader) read(data jsontree.Value) {
	jsontree.Walk(data, func(key string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok && strings.HasPrefix(key, "text") {
			r.texts[key] += strings.ReplaceAll(string(s), text.CutMark, "")
		}
		list, _ := v.(jsontree.Array)
		for i, item := range list {
			if jsontree.Kind(item) == "object" {
				item, _ = jsontree.Child(item, "id")
			}
			before := r.lists[key]
			// Only the first record of a piece can be the rest of the one before.
			if id := jsontree.Text(item); i == 0 && len(before) > 0 && before[len(before)-1] == id {
				r.divided[id] = true
			} else if id != "" {
				r.lists[key] = append(before, id)
			}
		}
	})
}

func TestFollowingNextGivesEverythingOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "operations: [{name: get, path: /x, effect: read}]", nil)
	cuts := 0
	for seed := range uint64(250) {
		v := &inventor{Rand: rand.New(rand.NewPCG(seed, 13))}
		whole := v.object(0).With("list0", v.list(0))
		w.serve(answer(200, string(jsontree.Encode(whole))))
		want, got := newReader(), newReader()
		want.read(whole)

		req := runtime.Request{Action: "get", MaxBytes: 500 + v.IntN(1<<v.IntN(12))}
		for more := true; more; more = req.Next != "" {
			result := w.ok(req)
			if size := len(data(result)); size > req.MaxBytes || result.Truncated != (result.Meta.Next != "") {
				t.Fatalf("seed %d: %d bytes of %d, truncated %t", seed, size, req.MaxBytes, result.Truncated)
			}
			got.read(result.Data)
			if req.Next = result.Meta.Next; req.Next != "" {
				cuts++
			}
		}
		w.saw("GET /x")
		if fmt.Sprint(got.texts, got.lists) != fmt.Sprint(want.texts, want.lists) {
			t.Fatalf("seed %d: read\n%q\n%q\nwant\n%q\n%q", seed, got.lists, got.texts, want.lists, want.texts)
		}
		jsontree.Walk(whole, func(_ string, record jsontree.Value) {
			id, _ := jsontree.Child(record, "id")
			if got.divided[jsontree.Text(id)] && len(jsontree.Encode(record)) < req.MaxBytes/8 {
				t.Fatalf("seed %d: a small record came in parts: %s", seed, jsontree.Encode(record))
			}
		})
	}
	if cuts < 200 {
		t.Errorf("only %d results were cut", cuts)
	}
}

// collect follows next, and returns the data of each result.
func collect(w *world, req runtime.Request) (pieces []string) {
	for {
		result := w.ok(req)
		pieces = append(pieces, data(result))
		if req.Next = result.Meta.Next; req.Next == "" {
			return pieces
		}
	}
}

func TestTheRestOfAnAnswerIsKeptSealed(t *testing.T) {
	w := newWorld(t, "operations: [{name: get, path: /x, effect: read}]",
		answer(200, "["+listPage{to: 40}.records(`{"id":%d,"title":"Lighthouse"}`, ",")+"]"))
	req := runtime.Request{Action: "get", MaxBytes: 400}
	first := w.ok(req)
	req.Next = first.Meta.Next
	for path, contents := range filesIn(t, w.config.Home) {
		if strings.Contains(contents, "Lighthouse") || strings.Contains(contents, strings.TrimPrefix(req.Next, "ic_")) {
			t.Errorf("%s holds the answer or its key", path)
		}
	}

	w.serve(answer(200, `[{"id":39}]`)) // the list has shrunk
	for _, maxBytes := range []int{400, 0, 150} {
		req.MaxBytes = maxBytes
		pieces := collect(w, req)
		equal(t, "the number of records", strings.Count(data(first)+strings.Join(pieces, ""), "Lighthouse"), 40)
		if maxBytes > 0 && slices.ContainsFunc(pieces, func(piece string) bool { return len(piece) > maxBytes }) {
			t.Errorf("a piece is larger than %d bytes: %q", maxBytes, pieces)
		}
	}
	w.saw("GET /x")

	req.MaxBytes, req.Fields = 400, []string{"id"}
	w.clock.Advance(10 * time.Minute)
	second := w.ok(req)
	equal(t, "titles, with fields", strings.Count(data(second), "Lighthouse"), 0)
	w.clock.Advance(10 * time.Minute)
	w.fails(req, types.PaginationExpired)
	req.Next = second.Meta.Next
	w.ok(req) // each handle has its own 15 minutes
}

func TestTheRestOfAnAnswerKeepsItsFields(t *testing.T) {
	w := newWorld(t, "operations: [{name: get, path: /x, effect: read}]",
		answer(200, "["+listPage{to: 90}.records(`{"id":%d,"title":"a"}`, ",")+"]"))
	req := runtime.Request{Action: "get", MaxBytes: 400, Fields: []string{"id"}}
	req.Next = w.ok(req).Meta.Next
	w.ok(req)
	req.Fields = []string{"title"}
	w.fails(req, types.PaginationInvalid)
}

func TestTheAnswerToAChangeGoesOnWithoutASecondSend(t *testing.T) {
	w := newWorld(t, oneChange, answer(201, `{"text":"`+strings.Repeat("word ", 200)+`"}`))
	req := w.approved(post)
	req.MaxBytes = 400
	equal(t, "the number of words", strings.Count(strings.Join(collect(w, req), ""), "word"), 200)
	w.saw("POST /notes")
}
