//go:build lab

package cli_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/jsontree"
)

// A labAgent is the official client, connected to `itda mcp`.
type labAgent struct {
	*testing.T
	session *sdk.ClientSession
	cost    *labCost
}

func (sh labShell) agent(client *sdk.ClientOptions, flags ...string) labAgent {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	system := sh.system
	system.Args, system.Stdin, system.Stdout, system.Stderr = append([]string{"mcp"}, flags...), serverIn, serverOut, sh.Output()
	exit := make(chan int)
	go func() { exit <- cli.Run(sh.Context(), system) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "lab"}, client).Connect(sh.Context(), &sdk.IOTransport{Reader: out, Writer: in}, nil)
	if err != nil {
		sh.Fatal(err)
	}
	sh.Cleanup(func() {
		_ = serverOut.Close()
		_ = session.Close()
		<-exit
	})
	return labAgent{sh.T, session, &labCost{}}
}

func (a labAgent) call(tool, status string, args map[string]any) jsontree.Value {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		a.Fatalf("%s: %v", tool, err)
	}
	a.cost.addCall(tool, args, result)
	envelope, _ := jsontree.From(result.StructuredContent)
	if textAt(envelope, "/status") != status {
		a.Fatalf("%s: want %s, got %s", tool, status, jsontree.Encode(envelope))
	}
	return envelope
}

func (a labAgent) search(query string) (best []string) {
	a.Helper()
	found := a.call("itda_search", "ok", map[string]any{"query": query})
	for _, action := range jsontree.FindAll(found, "/actions/*/action") {
		best = append(best, jsontree.Text(action))
	}
	return best
}

func TestLabAgentNeedsNoTerminal(t *testing.T) {
	gitea, sh := openLab(t, "gitea"), newLabShell(t)
	sh.system.Environ = append(sh.system.Environ, "ITDA_SECRET__FORGE__DEFAULT__API_KEY="+gitea.token)
	var answer *sdk.ElicitResult
	a := sh.agent(&sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) { return answer, nil },
	}, "--approve-in-client")

	outcome := a.call("itda_setup", "ok", map[string]any{"url": gitea.url + "/mina/harbour/issues", "name": "forge"})
	if textAt(outcome, "/template") != "gitea" || !slices.Contains(a.search("issues of a repository")[:3], "forge.list-issues") {
		t.Fatalf("set up %s", jsontree.Encode(outcome))
	}

	numbers := map[string]bool{}
	for args := (map[string]any{"owner": "mina", "repo": "harbour", "state": "all"}); args["next"] != ""; {
		page := a.call("forge_list_issues", "ok", args)
		data, _ := jsontree.Find(page, "/data")
		for _, issue := range data.(jsontree.Array) {
			if numbers[textAt(issue, "/number")] {
				t.Errorf("issue %s came twice", textAt(issue, "/number"))
			}
			numbers[textAt(issue, "/number")] = true
		}
		args["next"] = textAt(page, "/meta/next")
	}
	if len(numbers) != 64 {
		t.Errorf("paged through %d issues, want 64", len(numbers))
	}

	const issues = "/api/v1/repos/mina/vault/issues"
	title := "회의록 " + labWord()
	create := map[string]any{"owner": "mina", "repo": "vault", "title": title}
	answer = &sdk.ElicitResult{Action: "decline"}
	a.call("forge_create_issue", "approval_rejected", create)
	answer = &sdk.ElicitResult{Action: "accept"}
	a.call("forge_create_issue", "approval_pending", create)
	answer = &sdk.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}
	gitea.deleteLater(issues + "/" + textAt(a.call("forge_create_issue", "ok", create), "/data/number"))
	if made := strings.Count(gitea.api("GET", issues, "", ""), `"title":"`+title+`"`); made != 1 {
		t.Errorf("Gitea has %d such issues, want 1", made)
	}
}

// Each line of the list is a plain request, and the routes that answer it.
func TestLabSearchFindsGiteasActions(t *testing.T) {
	gitea, sh := openLab(t, "gitea"), newLabShell(t)
	sh.pipe("", 0, "draft", "openapi", gitea.url+"/swagger.v1.json", "--name", "forge", "--install")
	definition, _ := os.ReadFile(filepath.Join(sh.home, "specs", "forge", "spec.yaml"))
	s, err := policy.Load(definition)
	if err != nil {
		t.Fatal(err)
	}
	a := sh.agent(nil)
	// Never tune the ranking with the unseen list: it is the only fair measure.
	for list, least := range map[string]int{"gitea.tsv": 18, "gitea-more.tsv": 18, "gitea-unseen.tsv": 25} {
		requests, err := os.ReadFile(filepath.Join("testdata", "search", list))
		if err != nil {
			t.Fatal(err)
		}
		atTheTop, shown := 0, 0
		for line := range strings.Lines(string(requests)) {
			fields := strings.Split(strings.TrimSpace(line), "\t")
			rank := slices.IndexFunc(a.search(fields[0]), func(action string) bool {
				op := s.Operation(strings.TrimPrefix(action, "forge."))
				return slices.Contains(fields[1:], op.Method+" "+op.Path)
			})
			if rank >= 0 {
				shown++
			}
			if rank >= 0 && rank < 3 {
				atTheTop++
			}
		}
		t.Logf("%s, among %d actions: of %d requests, %d in the first three and %d in the result",
			list, len(s.Operations), strings.Count(string(requests), "\n"), atTheTop, shown)
		if atTheTop < least {
			t.Errorf("want at least %d", least)
		}
	}
}
