package setup_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

const (
	cloudID     = "6f1d2c3b-4a59-4e68-8b7a-0c9d8e7f6a5b"
	cloudEmail  = "mina@corp.example"
	cloudToken  = "ATATT3xFfGF0made0up0token"
	scopedToken = "ATATT3xFfGF0made0up0scopes"
)

// A cloudSite is a private Jira and Confluence on Atlassian's Cloud, under a domain
// of its own, with the gateway under /ex. It follows Atlassian's references and
// what users have reported of it: a wrong token counts as none, a search pages
// only by its cursor, and the content routes of Confluence's version 1 are gone.
type cloudSite struct {
	mu        sync.Mutex
	isRevoked bool
	changes   []string // "METHOD /path body"
}

type fields = map[string]any

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *cloudSite) revoke() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isRevoked = true
}

func (s *cloudSite) lastChange() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.changes[max(len(s.changes)-1, 0):], "")
}

func (s *cloudSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path, good := r.URL.Path, cloudToken
	if _, below, isGateway := strings.Cut(path, "/"+cloudID); isGateway {
		path, good = below, scopedToken
	}
	user, token, _ := r.BasicAuth()
	isKnown := user == cloudEmail && token == good && !s.isRevoked
	if r.Method != http.MethodGet && isKnown {
		body, _ := io.ReadAll(r.Body)
		s.changes = append(s.changes, fmt.Sprintf("%s %s %s", r.Method, path, body))
	}
	switch {
	case path == "/_edge/tenant_info":
		reply(w, http.StatusOK, fields{"cloudId": cloudID})
	case strings.HasPrefix(path, "/wiki/download/attachments/"): // whatever the token
		w.WriteHeader(http.StatusUnauthorized)
	case strings.HasPrefix(path, "/rest/"):
		serveJira(w, r, path, isKnown)
	case strings.HasPrefix(path, "/wiki/rest/"), strings.HasPrefix(path, "/wiki/api/"):
		serveConfluence(w, r, strings.TrimPrefix(path, "/wiki"), isKnown)
	case path == "/login.jsp":
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, `<title>Log in</title><meta name="application-name" content="JIRA">`)
	default:
		http.Redirect(w, r, "/login.jsp", http.StatusFound)
	}
}

func serveJira(w http.ResponseWriter, r *http.Request, path string, isKnown bool) {
	if !isKnown && r.Header.Get("Authorization") != "" {
		w.Header().Set("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")
	}
	complain := func(status int, message string) { reply(w, status, fields{"errorMessages": []string{message}}) }
	query := r.URL.Query()
	switch {
	case path == "/rest/api/2/serverInfo":
		reply(w, http.StatusOK, fields{"version": "1001.0.0-SNAPSHOT", "deploymentType": "Cloud", "serverTitle": "Harbour"})
	case path == "/rest/api/2/search":
		complain(http.StatusGone, "The requested API has been removed. Please migrate to the /rest/api/3/search/jql API.")
	case path == "/rest/api/2/search/jql" && strings.HasPrefix(query.Get("jql"), "order by"):
		complain(http.StatusBadRequest, "Unbounded JQL queries are not allowed here. Please add a search restriction to your query.")
	case path == "/rest/api/2/search/jql" && !isKnown:
		reply(w, http.StatusOK, fields{"issues": []any{}, "isLast": true})
	case path == "/rest/api/2/search/jql":
		issues, next := pageOf(query.Get("nextPageToken"), query.Get("maxResults"), func(n int) any {
			return fields{"key": fmt.Sprint("HB-", n), "fields": fields{"summary": fmt.Sprint("Note ", n)}}
		})
		page := fields{"issues": issues, "isLast": next == ""}
		if next != "" {
			page["nextPageToken"] = next
		}
		reply(w, http.StatusOK, page)
	case path == "/rest/api/2/myself" && !isKnown:
		complain(http.StatusUnauthorized, "Client must be authenticated to access this resource.")
	case path == "/rest/api/2/myself":
		reply(w, http.StatusOK, fields{"accountId": "5b10", "displayName": "Mina Park"})
	case path == "/rest/api/2/issue" && isKnown: // it is made, but no search shows it yet
		w.WriteHeader(http.StatusBadGateway)
	default:
		complain(http.StatusNotFound, "Issue does not exist or you do not have permission to see it.")
	}
}

// pageOf returns the page at cursor of a list of 60, and the cursor of the next.
func pageOf(cursor, limit string, record func(n int) any) (records []any, next string) {
	const total = 60
	start, _ := strconv.Atoi(strings.TrimPrefix(cmp.Or(cursor, "c=0"), "c="))
	size, _ := strconv.Atoi(limit)
	for n := start; n < min(start+size, total); n++ {
		records = append(records, record(n+1))
	}
	if start+size < total {
		next = fmt.Sprint("c=", start+size)
	}
	return records, next
}

func serveConfluence(w http.ResponseWriter, r *http.Request, path string, isKnown bool) {
	query := r.URL.Query()
	results := func(records ...any) {
		reply(w, http.StatusOK, fields{"results": append([]any{}, records...), "_links": fields{}})
	}
	tides := fields{
		"id": "7", "title": "Tides", "spaceId": "98306",
		"version": fields{"number": 3}, "body": fields{"storage": fields{"value": "<p>High tide at six.</p>"}},
	}
	switch {
	case !isKnown && strings.HasPrefix(path, "/rest/"):
		reply(w, http.StatusForbidden, fields{"statusCode": 403, "message": "Current user not permitted to use Confluence"})
	case !isKnown:
		http.NotFound(w, r)
	case path == "/rest/api/user/current":
		reply(w, http.StatusOK, fields{"type": "known", "accountId": "5b10", "displayName": "Mina Park"})
	case path == "/rest/api/search":
		found, next := pageOf(query.Get("cursor"), query.Get("limit"), func(n int) any {
			return fields{"title": "Note", "content": fields{"id": strconv.Itoa(n), "title": "Note"}}
		})
		links := fields{}
		if query.Set("cursor", next); next != "" {
			links["next"] = path + "?next=true&" + query.Encode()
		}
		reply(w, http.StatusOK, fields{"results": found, "totalSize": 60, "_links": links})
	case path == "/rest/api/content/7/child/attachment/att31/download":
		w.Header().Set("Content-Type", "image/png")
		_, _ = fmt.Fprint(w, "pixels")
	case strings.HasPrefix(path, "/rest/"):
		reply(w, http.StatusGone, fields{"statusCode": 410, "message": "GoneException: This deprecated endpoint has been removed."})
	case path == "/api/v2/spaces" && cmp.Or(query.Get("keys"), "DEV") == "DEV":
		results(fields{"id": "98306", "key": "DEV", "name": "Development"})
	case path == "/api/v2/pages/7/attachments":
		results(fields{"id": "att31", "title": "plan.png"})
	case path == "/api/v2/pages/7", r.Method == http.MethodPost:
		reply(w, http.StatusOK, tides)
	case path == "/api/v2/pages" && query.Get("title") == "Tides" && cmp.Or(query.Get("space-id"), "98306") == "98306":
		results(tides)
	case path == "/api/v2/pages", path == "/api/v2/spaces", path == "/api/v2/blogposts":
		results()
	default:
		http.NotFound(w, r)
	}
}
