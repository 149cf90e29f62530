package software_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/software"
)

func TestRecogniseCloud(t *testing.T) {
	const signIn = "https://id.atlassian.com/login?continue=x"
	for _, tt := range []struct{ named, typed, server, ledTo, want string }{
		{"", "https://a.atlassian.net/browse/HB-7", "", "", "jira-cloud https://a.atlassian.net, confluence-cloud https://a.atlassian.net/wiki"},
		{"", "https://docs.a.example/wiki/spaces/DEV", "", signIn, "confluence-cloud https://docs.a.example/wiki"},
		{"jira", "https://a.example/wiki", "AtlassianEdge", "", "jira-cloud https://a.example"},
		{"", "https://api.atlassian.com/ex/confluence/6f1d-2c3b", "", "", "confluence-cloud https://api.atlassian.com/ex/confluence/6f1d-2c3b/wiki"},
		{"", "https://api.atlassian.com/ex/jira/6f1d-2c3b/rest/api/3", "", "", "jira-cloud https://api.atlassian.com/ex/jira/6f1d-2c3b"},
		{"gitea", "https://a.atlassian.net", "", "", ""},
		{"", "https://a.example/wiki", "nginx", "https://sso.example/login", ""},
		{"", "https://notatlassian.net/", "", "", ""},
	} {
		typed, _ := url.Parse(tt.typed)
		ledTo, _ := url.Parse(tt.ledTo)
		var got []string
		for _, m := range software.RecogniseCloud(tt.named, typed, software.Answer{URL: typed, Header: http.Header{"Server": {tt.server}}}, ledTo) {
			got = append(got, m.Template()+" "+m.Base)
		}
		if strings.Join(got, ", ") != tt.want {
			t.Errorf("%s: got %v", tt.typed, got)
		}
	}
}

func TestTheAPITellsCloudFromDataCenter(t *testing.T) {
	for _, tt := range []struct {
		software, want string
		status         int
		content        string
		mayBeCloud     bool
	}{
		{"jira", "jira-cloud", 200, `{"version":"1001.0.0","deploymentType":"Cloud"}`, false},
		{"jira", "jira", 200, `{"version":"9.12.0","deploymentType":"Server"}`, false},
		{"confluence", "confluence-cloud", 410, `{"statusCode":410}`, false},
		{"confluence", "confluence-cloud", 403, "Server: AtlassianEdge\n" + `{"statusCode":403}`, false},
		{"confluence", "confluence", 200, `{"results":[]}`, true},
		{"gitea", "gitea", 200, "Server: AtlassianEdge\n" + `{"version":"1"}`, false},
	} {
		m := software.Match{Software: tt.software}
		if m.Judge(answer(tt.status, tt.content)) == software.Refuted || m.Template() != tt.want || m.MayBeCloud() != tt.mayBeCloud {
			t.Errorf("%d %s: got %+v", tt.status, tt.content, m)
		}
	}
}

func TestOnlyAnIDMakesAGateway(t *testing.T) {
	m := software.Match{Software: "jira"}
	for content, want := range map[string]string{
		`{"cloudId":"6f1d-2c3b"}`: "https://api.atlassian.com/ex/jira/6f1d-2c3b",
		`{"cloudId":"../x y"}`:    "", `{}`: "", "<html>": "",
	} {
		if got := m.Gateway(answer(200, content)); got != want {
			t.Errorf("%s: got %q", content, got)
		}
	}
}
