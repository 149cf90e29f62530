package webpage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

func TestSummarize(t *testing.T) {
	const signIn = `<form method=post><input name=user><input type=password name=pw></form>`
	for body, want := range map[string]string{
		`<h1>Intranet</h1><iframe src=/frame></iframe><iframe src=//other.example/x></iframe>`:      "Shell:true Frames:[/frame] OtherFrames:[https://other.example/x] TitleOnly:true",
		`<frameset><frame src=menu.html><frame src=about:blank></frameset>`:                         "Shell:true Frames:[/menu.html] TitleOnly:true",
		`<iframe src=/frame></iframe>` + notices(1, 9):                                              "Frames:[/frame] Record:/board/1",
		`<script>fetch("\/api\/graphql"); go("https://other.example/graphql")</script>`:             "TitleOnly:true Scripted:true GraphQL:[/api/graphql]",
		`<script>var capital = 1</script><a href=/tags/graphql>x</a>`:                               "TitleOnly:true",
		`<h1>Welcome</h1>` + signIn:                                                                 "TitleOnly:true",
		signIn + notices(1, 9):                                                                      "Record:/board/1",
		`<h1>News</h1><p>The pier is closed.<p>You must be logged in to post a comment.`:            "",
		`<ul>` + repeat(1, 9, `<li><a href=/board/#/delete>Harbour notice number #</a> 2026-11-01`): "",
	} {
		var set []string
		summary := webpage.Summarize(answer("/", body))
		records := summary.Records
		summary.Records = nil
		for field := range strings.FieldsSeq(strings.Trim(fmt.Sprintf("%+v", summary), "{}")) {
			if _, value, _ := strings.Cut(field, ":"); value != "false" && value != "[]" && value != "<nil>" {
				set = append(set, strings.ReplaceAll(field, origin, ""))
			}
		}
		if len(records) > 0 {
			set = append(set, "Record:"+records[0].URL.Path)
		}
		equal(t, strings.Join(set, " "), want)
	}
}

func TestDescriptions(t *testing.T) {
	first := answer("/", `<a href=/api/swagger>API</a><link rel=describedby href=/d><link rel=api-catalog href=/c><a href=/v1/openapi.yaml#top>Spec</a>
		<a href=https://other.example/openapi.json>Theirs</a><link rel=not-service-desc href=/no>`, "Link", `</a,b>; rel="Service-Desc", </hd>; rel=describedby`)
	second := answer("/more", `<link rel=service-desc href=/e><a href=/v1/openapi.yaml>Again</a>`, "Link", `</late>; rel=service-desc`)
	var got []string
	for _, p := range webpage.Descriptions([]*extract.Answer{first, second}) {
		got = append(got, fmt.Sprint(p.URL.RequestURI(), "=", p.Kind))
	}
	equal(t, strings.Join(got, " "), "/a,b=1 /v1/openapi.yaml=2 /e=1 /c=3 /hd=4 /d=4 /api/swagger=5")
}

func TestViewedDocument(t *testing.T) {
	for body, want := range map[string]string{
		`<div id=swagger-ui data-source=/v1.json></div>`:                       origin + "/v1.json",
		`<script>SwaggerUIBundle({dom_id: "#a", url: 'v1.json'})</script>`:     origin + "/docs/v1.json",
		`<redoc spec-url=/v1.json></redoc>`:                                    origin + "/v1.json",
		`<script>track({url: "/x"})</script><script>Redoc.init("/r")</script>`: origin + "/r",
		`<p>Nothing`: "<nil>",
	} {
		equal(t, fmt.Sprint(webpage.ViewedDocument(answer("/docs/", body))), want)
	}
}

func TestCatalogEntries(t *testing.T) {
	a := answer("/.well-known/api-catalog", `{"linkset":[{"api-catalog":[{"href":"/more"}]},{"service-desc":[{"href":"file:///x"},{"href":"/1"},{"href":"/2"}]},
		{"service-desc":[{"href":"/3"},{"href":"/4"}]}]}`, "Content-Type", "application/linkset+json")
	equal(t, strings.ReplaceAll(fmt.Sprint(webpage.CatalogEntries(a)), origin, ""), "[/1 /2 /3]")
}
