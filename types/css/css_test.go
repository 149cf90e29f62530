package css_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/css"
)

const board = `<ul id=list><li id=a class="x 1st"><b id=a1>Café</b> one</li><li id=b title="p > q, r"><i id=b1><b id=b2>two</b></i></li>` +
	`<li id=c class=x></li><template><li id=hidden></li></template></ul>`

func page(t testing.TB, source string) *html.Node {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func compile(t testing.TB, selector string) *css.Selector {
	t.Helper()
	s, err := css.Compile(selector)
	if err != nil {
		t.Fatalf("%s: %v", selector, err)
	}
	return s
}

func Example() {
	doc, _ := html.Parse(strings.NewReader(`<ul><li><a href=/1>One</a><li>Two</ul>`))
	linked, _ := css.Compile("li:has(> a)")
	fmt.Println(len(linked.All(doc)))
	// Output: 1
}

func TestAll(t *testing.T) {
	list := compile(t, "#list").First(page(t, board))
	for selector, want := range map[string]string{
		"li":                       "a b c",
		"ul":                       "",
		"ul > li.x":                "a c",
		"body li":                  "",
		"> li > b":                 "a1",
		":scope>b":                 "",
		" i , #a ":                 "a b1",
		"li:has(> b)":              "a",
		"li:has(+ li i b)":         "a",
		"li:not(:has(b), #a)":      "c",
		":is(#a, #c):where(.x)":    "a c",
		"li:nth-child(odd)":        "a c",
		"li:NTH-LAST-OF-TYPE(1)":   "c",
		"li:first-child.x":         "a",
		`[title="p > q, r"]`:       "b",
		`.\31 st`:                  "a",
		`li:contains("CAFÉ one")`:  "a",
		`li:contains("onetwo")`:    "",
		"li:empty, li:haschild(i)": "b c",
	} {
		var ids []string
		for _, n := range compile(t, selector).All(list) {
			id, _ := css.Attr(n, "ID")
			ids = append(ids, id)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s matches %q, want %q", selector, got, want)
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	for selector, want := range map[string]string{
		"":                           "empty",
		"a >":                        "empty",
		"a,,b":                       "empty",
		"+ a":                        "cannot start",
		"a[href":                     "EOF",
		"a:has(b":                    "brackets",
		"a:hovers":                   "unknown pseudo",
		"a::before":                  "pseudo-element",
		"a:nth-child(x)":             "expected",
		"a:matches(b+)":              "too long",
		`a:h\61s(b)`:                 "escape",
		strings.Repeat("a ", 65):     "64 parts",
		strings.Repeat("a", 2049):    "2048 bytes",
		strings.Repeat(":not(", 400): "brackets",
	} {
		_, err := css.Compile(selector)
		if types.CodeOf(err) != types.DataInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", selector, err, want)
		}
	}
}

func TestSplitAttribute(t *testing.T) {
	for source, want := range map[string][2]string{
		"a.next@href":           {"a.next", "href"},
		`a[href="x@y.z"]`:       {`a[href="x@y.z"]`, ""},
		`a[href="x@y.z"]@title`: {`a[href="x@y.z"]`, "title"},
	} {
		if selector, attribute := css.SplitAttribute(source); [2]string{selector, attribute} != want {
			t.Errorf("%s splits into %q and %q", source, selector, attribute)
		}
	}
}

func TestAgreesWithCascadia(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 2000 {
		var source, selector strings.Builder
		for range 40 {
			source.WriteString(pick("<div>", "<span class=x>", "<div class=x>", "</div>", "</span>", "a", "b"))
		}
		for i := range 1 + random.IntN(4) {
			if i > 0 {
				selector.WriteString(pick(" ", ">", " + ", "~", ", "))
			}
			selector.WriteString(pick("div", "span", ".x") + pick("", "", ":has(span)", ":not(div .x)", ":nth-child(-n+2)",
				":nth-last-of-type(2n)", ":only-of-type", ":last-child", ":nth-child(1)", `:contains("ab")`))
		}
		doc := page(t, source.String())
		if !slices.Equal(compile(t, selector.String()).All(doc), cascadia.QueryAll(doc, cascadia.MustCompile(selector.String()))) {
			t.Fatalf("%s differs on %s", &selector, &source)
		}
	}
}

// A matcher that backtracks would never finish this.
func TestDeepPageAndLongChain(t *testing.T) {
	doc := page(t, strings.Repeat("<div>", 500))
	if found := compile(t, "p "+strings.Repeat("div:has(div) ", 20)).All(doc); len(found) > 0 {
		t.Errorf("%d matches", len(found))
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"li:has(> b) + li", `[title="p, q"]:not(.x)`, `:nth-child(2n-1):contains('a')`, `.\31 st`} {
		f.Add(seed)
	}
	doc := page(f, board)
	f.Fuzz(func(t *testing.T, selector string) {
		if s, err := css.Compile(selector); err == nil && slices.Contains(s.All(doc), doc) {
			t.Error("the root is a result")
		}
	})
}

func BenchmarkAll(b *testing.B) {
	s := compile(b, `div div div:has(li:contains("z")) li:nth-last-of-type(2n)`)
	for _, items := range []int{1000, 10000} {
		doc := page(b, strings.Repeat("<div>", 400)+strings.Repeat("<li>item", items))
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			for b.Loop() {
				s.All(doc)
			}
		})
	}
}
