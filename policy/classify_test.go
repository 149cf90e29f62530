package policy_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

func ExampleClassify() {
	for _, address := range []string{"/notices?q=delete", "/notices/7/delete", "/graphql?query=mutation{wipe}", "/graphql"} {
		verdict := policy.Classify(policy.Request{Declared: types.Read, Method: "GET", URL: address})
		fmt.Printf("%s: %s\n", verdict.Effect, verdict.Reason)
	}
	// Output:
	// read: nothing asks for a change
	// write: path has the change word "delete"
	// write: address names a mutation
	// unknown: a GraphQL endpoint is sent no document
}

// request reads "METHOD address body". A body that is not JSON is a form.
func request(line string) policy.Request {
	parts := append(strings.SplitN(line, " ", 3), "")
	return policy.Request{
		Declared: types.Read, Method: parts[0], URL: parts[1], Body: []byte(parts[2]),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	}
}

func document(query string) string {
	return string(jsontree.Encode(jsontree.Object{{Key: "query", Value: jsontree.String(query)}}))
}

func nested(levels int) string { return strings.Repeat("{a", levels) + strings.Repeat("}", levels) }

func TestClassify(t *testing.T) {
	for want, lines := range map[types.Effect][]string{
		types.Read: {
			"GET /posts", "HEAD /address/updates/deleted", "GET /repos/runs/releases/blocks/subscriptions",
			"GET /x?last_update=1&q=delete+everything", "GET /x?action=query", "GET /x?action=paging", "GET /x?action=", "GET /x?mode=compact",
			"GET /assets/21/change/", "GET /assets/add/", "GET /doku.php?id=start&do=edit", "GET /post.php?post=7&action=edit",
			"GET /edit_task.php?id=7", "GET /tasks/edit/7", "GET /w/index.php?title=Boats&action=edit&section=2",
			"GET /assets/21/change/?_changelist_filters=q%3Dx", "GET /issues/new?tracker_id=1", "GET /login?next=/",
			"GET /news/gender-pay-gap", "GET /news/equal-pay", "GET /news/pay-rise-for-nurses", "GET /2024/05/stop-press",
			"GET /wiki/How_to_delete_a_draft", "GET /articles/12/pay-gap-report", "GET /news/2024/stop-the-war", "GET /issues?close=0", "GET /watch?v=123",
			"GET /settings/setup/data-set", "POST /search q=a&submit=Go", "POST /search q=a&submit=Submit+Query",
			"GET /articles/pay-gap", "GET /blog/stop-motion", "GET /help/reset-password-link", "GET /reports/purchase-orders",
			"GET /archive", "GET /archive?page=2&limit=20",
			"GET /api.php?action=parse&page=How+to+delete+a+draft&formatversion=2", "GET /api.php?action=parse&page=Update&oldid=2",
			"GET /archive/2024", "GET /x?start=20", "GET /x?archived=1",
			"GET /x?field=name&op=LIKE&q=a", "GET /x?where[0][op]=like", "GET /search?op=like", "GET /x?like=a%25",
			`POST /search {"filters":[{"op":"like"}]}`, "GET /presets/credits/addresses/editors/payloads/delivery?id=1",
			"GET /x?query=mutation+testing", "GET /x?query=a{b",
			"POST /search q=delete", `POST /userList {"a":{"text":"remove"}}`,
			"POST /graphql " + document(`query Q { mutation(why: "mutation { x }") } # mutation { y }`),
			"POST /api " + document("{ me }"), "POST /graphql " + document(nested(32)),
		},
		types.Write: {
			"PUT /x", "PATCH /x", "delete /x", "POST /x a=1",
			"GET /logout", "GET /Log-Out", "GET /deleteItem.do", "GET /%64elete", "GET /%2564elete", "GET /ｄｅｌｅｔｅ", "GET /markAsRead", "GET /글삭제", "GET /commit/7",
			"GET /x?submit=1", "POST /search q=a&submit=Save", "GET /closetask.php?id=3", "GET /tasks/fix-roof/close", "GET /set_page_size?n=50", "GET /t.php?a=rm&id=3",
			"GET /tasks/1/close", "GET /close/1", "GET /close.php?id=1", "GET /tasks?archive=1", "GET /deletetask.php?id=1",
			"GET /deltask.php?id=1", "GET /dologout", "GET /aufgaben/1/loeschen", "GET /x?op=like&id=5", "GET /x?like=5",
			"GET /7/edit?title=x", "GET /cart/add?id=3", "GET /cart/add/3", "GET /add?title=x", "GET /7/change-status",
			"GET /x?action=add&id=3", "GET /delete-all-completed-tasks", "GET /pay-invoice", "GET /invoices/7/quick-pay",
			"GET /index.php?page=logout", "GET /index.php?r=task/delete&id=1", "GET /login?user=a&pass=b", "GET /api/tasks.delete",
			"POST /api/find-and-replace a=b", "POST /list/7/edit a=b",
			"GET /x?delete=7", "GET /x?action=trash", "GET /x?ACTION=view&cmd=viewAndDelete", "GET /x?mode=save", "GET /x?a[do]=purge", "GET /x?%64o=zap",
			"POST /search op=delete", `POST /search {"a":[{"b":{"op":"delete"}}]}`, `POST /search {"action":["view","zap"]}`,
			"POST /graphql " + document("query A { a } mutation B { b }"), "POST /graphql " + document("subscription { a }"),
			"POST /graphql [" + document("{ a }") + "," + document("mutation { b }") + "]", "POST /graphql [" + document("{ a }") + "]",
			`POST /graphql {"query":"{ a }","Query":"mutation { b }"}`, "POST /graphql?query=mutation{b} " + document("{ a }"),
			"GET /x?query=" + url.QueryEscape("\ufeff,mutation{b}"),
		},
		types.Unknown: {
			"POST /graphql {}", `POST /graphql {"query":7}`, "POST /graphql " + document("{ a"), "POST /graphql " + document(nested(33)),
			"POST /graphql " + document(nested(100_000)), "GET /x?query=mutation{b", "GET /x?_method=DELETE", "PUT /x _method=GET", "GET /%zz",
		},
	} {
		for _, line := range lines {
			if got := policy.Classify(request(line)); got.Effect != want || got.Reason == "" {
				t.Errorf("%.90s is %s (%s), want %s", line, got.Effect, got.Reason, want)
			}
		}
	}
}

func TestClassifyUsesAllThatIsKnown(t *testing.T) {
	contentType := func(value string) http.Header { return http.Header{"Content-Type": {value}} }
	for _, c := range []struct {
		request policy.Request
		want    types.Effect
	}{
		{policy.Request{Name: "get-commit", URL: "/commit/7"}, types.Read},
		{policy.Request{Name: "get-commit", URL: "/commit/7", Method: "POST"}, types.Write},
		{policy.Request{Name: "send-mail", URL: "/x"}, types.Write},
		{policy.Request{Name: "search", URL: "/x", Method: "POST"}, types.Read},
		{policy.Request{Route: "/p/{name}", URL: "/p/create-react-app"}, types.Read},
		{policy.Request{Route: "/wiki/{title}.json", URL: "/wiki/Update.json"}, types.Read},
		{policy.Request{Route: "/repos/{owner}/{repo}", URL: "/api/repos/actions/checkout"}, types.Read},
		{policy.Request{Route: "/repos/{owner}/{repo}/contents/{path}", URL: "/repos/a/b/contents/src/login"}, types.Read},
		{policy.Request{Route: "/files/{path}", URL: "/files/cmd/delete.go"}, types.Read},
		{policy.Request{Route: "/{package}", URL: "/send"}, types.Read},
		{policy.Request{Name: "get-price-update", URL: "/x"}, types.Read},
		{policy.Request{Name: "get-or-create-user", URL: "/x"}, types.Write},
		{policy.Request{Route: "/{page}", URL: "/purge"}, types.Write},
		{policy.Request{Route: "/tasks/{id}/{what}", URL: "/tasks/7/close"}, types.Write},
		{policy.Request{Route: "/tasks/{action}", URL: "/tasks/send"}, types.Write},
		{policy.Request{Route: "/tasks/{id}", URL: "/tasks/7%2Fdelete"}, types.Write},
		{policy.Request{Route: "/tasks/{id}/close", URL: "/tasks/seven/close"}, types.Write},
		{policy.Request{Route: "/p/{name}", URL: "/p/delete.do"}, types.Write},
		{policy.Request{Route: "/p/{name}", URL: "/p/a%2Flogout;x"}, types.Write},
		{policy.Request{URL: "/x?mode=%BB%E8%C1%A6", Charset: "euc-kr"}, types.Write},
		{policy.Request{URL: "/x", HasFile: true}, types.Write},
		{policy.Request{URL: "/x", Header: http.Header{"X-Http-Method-Override": {"PUT"}}}, types.Unknown},
		{policy.Request{URL: "/find", Method: "POST", Header: contentType("application/graphql"), Body: []byte("mutation { a }")}, types.Write},
		{policy.Request{URL: "/find", Method: "POST", Header: contentType("text/xml"), Body: []byte("<delete/>")}, types.Unknown},
		{policy.Request{URL: "/find", Method: "POST", Header: contentType("multipart/form-data; boundary=b"),
			Body: []byte("--b\r\nContent-Disposition: form-data; name=act\r\n\r\nzap\r\n--b--\r\n")}, types.Write},
	} {
		if got := policy.Classify(c.request); got.Effect == types.Read {
			t.Errorf("%+v is a read though nobody declared it one", c.request)
		}
		c.request.Declared = types.Read
		if got := policy.Classify(c.request); got.Effect != c.want {
			t.Errorf("%+v is %s (%s), want %s", c.request, got.Effect, got.Reason, c.want)
		}
	}
}

// Nothing that stands beside a mutation makes its request a read.
func FuzzClassify(f *testing.F) {
	f.Add("/search", "action=view", "{ me }")
	f.Fuzz(func(t *testing.T, path, query, body string) {
		r := request("POST /" + url.PathEscape(path) + "?query=mutation{a}& " + document(body))
		r.URL += query
		if policy.Classify(r).Effect == types.Read || policy.MayOpen(policy.Target{Request: r}).Allowed {
			t.Errorf("%+v passes as a read", r)
		}
	})
}

func TestAReadMayBeRoutedByItsOwnNoun(t *testing.T) {
	for _, c := range []struct {
		name, address string
		want          types.Effect
	}{
		{"list-tickets", "/?action=tickets", types.Read},
		{"get-ticket", "/?action=showticket&id=7", types.Read},
		{"get-ticket", "/?action=edit_ticket&id=7", types.Read},
		{"list-posts", "/edit.php?s=boat&post_status=draft", types.Read},
		{"list-system-files", "/?Action=AdminSystemFiles", types.Read},
		{"list-rcs", "/?action=rc", types.Read},
		{"get-group", "/?Action=AdminRole&Subaction=Change&ID=7", types.Read},
		{"get-group", "/?Action=AdminGroup&Subaction=Zap&ID=7", types.Write},
		{"list-files", "/?Action=AdminZapFiles", types.Write},
		{"get-ticket", "/?action=zapticket&id=7", types.Write},
		{"get-ticket", "/?action=edit_ticket&id=7&title=x", types.Write},
		{"list-tickets", "/?action=zap", types.Write},
		{"list-posts", "/edit.php?id=7&title=x", types.Write},
	} {
		got := policy.Classify(policy.Request{Declared: types.Read, Name: c.name, URL: c.address})
		if got.Effect != c.want {
			t.Errorf("%s at %s: %v", c.name, c.address, got)
		}
	}
}

func TestTheConstantsOfAFormsPageGiveNoValue(t *testing.T) {
	for declared, want := range map[string]types.Effect{
		"/edit.php?book=main&key={id}":   types.Read,
		"/?Action=AgentTicketPhone":      types.Read,
		"/?do=show&n_id={id}&edit=yep":   types.Read,
		"/?Action=AgentTicketZap&n={id}": types.Write,
		"/edit.php?title=x&key={id}":     types.Write,
		"/cart/add?item={id}":            types.Write,
		"/delete.php?book=main":          types.Write,
	} {
		r := policy.FormPage(declared, func(name string) bool { return name == "title" })
		r.Declared, r.URL = types.Read, strings.ReplaceAll(declared, "{id}", "k7")
		if got := policy.Classify(r); got.Effect != want {
			t.Errorf("%s: %v", declared, got)
		}
	}
}
