package shape_test

import (
	"fmt"
	"math/rand"
	"strings"
	"testing"
	"testing/quick"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
)

func parse(json string) jsontree.Value {
	v, err := jsontree.Parse([]byte(json))
	if err != nil {
		panic(err)
	}
	return v
}

func shapeOf(json string) string { return string(jsontree.Encode(shape.Of(parse(json)))) }

func ExampleOf() {
	fmt.Println(shapeOf(`{"total": 2, "items": [{"id": 1, "languages": {"Go": 900}}, {"id": 2, "title": "Lunch"}]}`))
	// Output: {"total":"number","items":[{"id":"number","languages":{"*":"number"},"title":"string"}]}
}

func TestOf(t *testing.T) {
	short := strings.NewReplacer(`"string"`, "s", `"number"`, "n", `"boolean"`, "b", `"`, "")
	for json, want := range map[string]string{
		// Records keep their keys.
		`null`:                                      `null`,
		`[1, "a", null]`:                            `[number|string]`,
		`{"a": [], "b": {}, "c": 1}`:                `{a:[],b:{},c:n}`,
		`[{"id": null}, {"id": 1}]`:                 `[{id:n}]`,
		`{"name": "a", "mood": "b"}`:                `{name:s,mood:s}`,
		`{"issue": {"id": 1}}`:                      `{issue:{id:n}}`,
		`{"issues": [{"sha256": 1, "title": "a"}]}`: `{issues:[{sha256:n,title:s}]}`,
		`[{"번호": "1", "제목": "a"}, {"번호": "2", "제목": "b"}]`:      `[{번호:s,제목:s}]`,
		`{"links": {"self": "a", "next": "b"}}`:                 `{links:{self:s,next:s}}`,
		`{"@odata.count": 1, "_links": [], "dc:title": "a"}`:    `{@odata.count:n,_links:[],dc:title:s}`,
		`{"viewer": {"login": "a"}, "rate": {"limit": 1}}`:      `{viewer:{login:s},rate:{limit:n}}`,
		`{"repository": {"__typename": "Repository", "id": 1}}`: `{repository:{__typename:s,id:n}}`,
		// Tables lose theirs.
		`{"Go": 1}`:                                                                  `{*:n}`,
		`{"Go": 1, "Shell": 2, "HTML": 3}`:                                           `{*:n}`,
		`{"en": "a", "ko": "b"}`:                                                     `{*:s}`,
		`{"2026-11-01": 1, "2026-11-02": "none"}`:                                    `{*:number|string}`,
		`{"alice": {"id": 1}, "bob": {"id": 2, "name": "b"}}`:                        `{*:{id:n,name:s}}`,
		`{"alice": [{"id": 1}], "bob": []}`:                                          `{*:[{id:n}]}`,
		`{"alice": {"login": "Alice", "id": 1}}`:                                     `{*:{login:s,id:n}}`,
		`{"users": {"alice": {"id": 1}}}`:                                            `{users:{*:{id:n}}}`,
		`{"by_user": {"alice": [1]}}`:                                                `{by_user:{*:[n]}}`,
		`{"pages": {"15": {"title": "a"}}}`:                                          `{pages:{*:{title:s}}}`,
		`{"PROJ-1": {"id": 1}}`:                                                      `{*:{id:n}}`,
		`[{"alice": 1}, {"bob": 2}]`:                                                 `[{*:n}]`,
		`{"dependencies": {"mime-types": "1", "leftpad": "2"}}`:                      `{dependencies:{*:s}}`,
		`{"total": 1, "kim@example.com": true, "plan.pdf": true, "Kim Minji": true}`: `{total:n,*:b}`,
	} {
		if got := short.Replace(shapeOf(json)); got != want {
			t.Errorf("%s: got %s, want %s", json, got, want)
		}
	}
}

// grow returns a tree with distinct keys that are width to an object.
func grow(depth, width int) jsontree.Value {
	object := jsontree.Object{{Key: "id", Value: jsontree.Int(1)}}
	for i := 0; depth > 0 && i < width; i++ {
		object = append(object, jsontree.Member{Key: fmt.Sprint("part", i), Value: grow(depth-1, width)})
	}
	return object
}

func TestShapesStaySmall(t *testing.T) {
	for _, v := range []jsontree.Value{grow(3, 50), grow(200, 1), grow(1, 10_000)} {
		if size := len(jsontree.Encode(shape.Of(v))); size > 64<<10 {
			t.Errorf("a shape of %d bytes", size)
		}
	}
}

func TestAShapeIgnoresValues(t *testing.T) {
	answer := func(title, key string, n int) string {
		return string(jsontree.Encode(shape.Of(jsontree.Object{
			{Key: "title", Value: jsontree.String(title)},
			{Key: "votes", Value: jsontree.Object{{Key: key + "z", Value: jsontree.Int(n)}}},
		})))
	}
	same := func(title, key string, n int) bool { return answer(title, key, n) == answer("", "someone", 0) }
	if err := quick.Check(same, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestRecords(t *testing.T) {
	for _, c := range []struct{ value, hints, want string }{
		{`[1]`, "/0/id", ""},
		{`{"tags":[1,2,3],"d":{"rows":[{}]}}`, "", "/d/rows"},
		{`{"facets":[{},{}],"items":[]}`, "/total /items/0/id", "/items"},
		{`{"facets":[{},{}],"total":2}`, "/total", "/facets"},
		{`{"a":1}`, "/a", "none"},
	} {
		_, got, ok := shape.Records(parse(c.value), strings.Fields(c.hints)...)
		if !ok {
			got = "none"
		}
		if got != c.want {
			t.Errorf("the records of %s are at %q, want %q", c.value, got, c.want)
		}
	}
}

func TestIsList(t *testing.T) {
	for json, want := range map[string]bool{
		`[]`: true, `{"total":1,"data":{"rows":[{"id":1}]}}`: true,
		`{"a":1}`: false, `{"id":1,"labels":[{}]}`: false, `{"issue":{"title":"a","labels":[]}}`: false,
	} {
		if shape.IsList(parse(json)) != want {
			t.Errorf("IsList(%s) is not %t", json, want)
		}
	}
}

func TestASampleKeepsNamesAndNoData(t *testing.T) {
	for _, c := range []struct {
		sent       bool
		json, want string
	}{
		{false, `{"id":7,"owners":{"alice":{"id":1}}}`, `{"id":0,"owners":{}}`},
		{true, `{"id":7,"owners":{"alice":"admin"}}`, `{"id":0,"owners":{}}`},
		{false, `{"total":1,"kim@example.com":true}`, `{"total":0}`},
		{false, `{"Go":1,"Shell":2}`, `{}`},
		{false, `{"csrfToken":"x"}`, `{"csrfToken":0}`},
		{true, `{"fields":{"colour":"red","flavour":"mint"}}`, `{"fields":{"colour":0,"flavour":0}}`},
		{true, `{"title":"a","known":"b"}`, `{}`},
		{false, `[{"id":1,"title":"a","at":null},{"id":2,"at":3}]`, `[{"id":0,"at":null}]`},
		{true, `[{"id":1,"title":"a","at":null},{"id":2,"at":3}]`, `[{"id":0,"title":0,"at":0}]`},
		{true, `[1,"a"]`, `[null]`},
	} {
		sampler := shape.Sampler{
			Sent:    c.sent,
			IsName:  func(key string) bool { return key != "known" },
			StandIn: func(string, int, jsontree.Value) jsontree.Value { return jsontree.Int(0) },
		}
		if got := string(jsontree.Encode(sampler.Sample(parse(c.json)))); got != c.want {
			t.Errorf("%s (sent: %t) gives %s, want %s", c.json, c.sent, got, c.want)
		}
	}
}

func ExampleUnion() {
	a, b := parse(`{"id": 1, "tags": []}`), parse(`{"id": 0.5, "tags": ["x"], "due": "x"}`)
	fmt.Println(jsontree.Text(shape.Union(a, b)))
	fmt.Println(jsontree.Text(shape.Common(a, b)))
	// Output:
	// {"id":0.5,"tags":["x"],"due":"x"}
	// {"id":0.5,"tags":["x"]}
}

func FuzzOf(f *testing.F) {
	f.Add(`{"items": [{"id": 1, "tags": ["a"], "by": {"": null}}, [], {}], "2026": {"x": {}}}`)
	f.Fuzz(func(t *testing.T, json string) {
		v, err := jsontree.Parse([]byte(json))
		if err != nil {
			return
		}
		jsontree.Walk(shape.Of(v), func(_ string, v jsontree.Value) {
			if kind := jsontree.Kind(v); kind == "object" || kind == "array" {
				return
			}
			for name := range strings.SplitSeq(jsontree.Text(v), "|") {
				if !strings.Contains(" string number boolean null object array ", " "+name+" ") {
					t.Errorf("the shape holds %q", name)
				}
			}
		})
	})
}
