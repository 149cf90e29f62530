package cli_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/sites/sandbox"
)

// A pageAgent is a client of `itda mcp --approve-in-browser`.
type pageAgent struct {
	*viewer
	session *sdk.ClientSession
}

func (v *viewer) connectAgent() pageAgent {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	log, err := os.Create(filepath.Join(v.TempDir(), "stderr"))
	v.must(err)
	system := v.system
	system.Args = []string{"mcp", "--approve-in-browser"}
	system.Stdin, system.Stdout, system.Stderr = serverIn, serverOut, log
	exit := make(chan int)
	go func() { exit <- cli.Run(v.Context(), system) }()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(v.Context(), &sdk.IOTransport{Reader: out, Writer: in}, nil)
	v.must(err)
	v.Cleanup(func() {
		_, _ = serverOut.Close(), session.Close()
		<-exit
		logged, _ := os.ReadFile(log.Name())
		v.holds(string(logged)+v.stored("ui/*"), "!/open/")
		_ = log.Close()
	})
	return pageAgent{v, session}
}

// begin makes a call, and returns what waits for its result. No result may lead to the page.
func (a pageAgent) begin(tool, arguments string) (result func() string) {
	answered := make(chan string, 1)
	go func() {
		got, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			answered <- err.Error()
			return
		}
		answered <- got.Content[0].(*sdk.TextContent).Text
	}()
	return func() string {
		a.Helper()
		text := <-answered
		a.holds(text, "!/open/", "!file:", "!"+sandbox.Key)
		return text
	}
}

func (a pageAgent) call(tool, arguments string) string { a.Helper(); return a.begin(tool, arguments)() }

func TestUIOpensForAnAgentThatWaits(t *testing.T) {
	v := newViewer(t)
	v.system.Clock = nil // a test's clock would skip the wait
	notes := v.withNotebook()
	agent := v.connectAgent()
	v.holds(agent.call("itda_call", `{"action": "notes.get-note", "args": {"id": "1"}}`), "Ferry times")
	if opened := v.addresses(); len(opened) > 0 {
		t.Fatalf("a read opened %s", opened)
	}

	sent := agent.begin("itda_call", `{"action": "notes.edit-note", "args": {"id": "2", "state": "final"}, "wait": 40}`)
	v.visit(v.nextAddress()).see("Lunch").press("Approve").see("The site accepted it.")
	v.holds(sent(), `"status":"ok"`)
	v.received(notes, `2 {"state":"final"}`)

	// A page is open, so neither this server nor another opens one more.
	const another = `{"action": "notes.edit-note", "args": {"id": "3", "state": "final"}}`
	v.holds(agent.call("itda_call", another), "approval_required", "on the itda page", "!in a terminal")
	v.holds(v.connectAgent().call("itda_call", another), "on the itda page")
	v.see("Tides").control("Approve")
	if opened := v.addresses(); len(opened) != 1 {
		t.Errorf("the browser was given %s", opened)
	}

	v.visit("about:blank")
	v.await("the page to be opened again", func() bool {
		agent.call("itda_call", another)
		return len(v.addresses()) == 2
	})
	v.visit(v.nextAddress()).see("Tides")
}

func TestUIAnswersAnAgentAboutASite(t *testing.T) {
	v := newViewer(t)
	v.withNotebook()
	agent := v.connectAgent()
	const remove = `{"action": "remove", "site": "notes"}`
	v.holds(agent.call("itda_manage", remove), "needs_confirmation", "on the itda page")
	v.visit(v.nextAddress()).see("Remove notes?").inspect("site-request")
	v.fill("[name=reason]", "I still use it").press("Reject").see("Nothing was changed.")
	v.holds(agent.call("itda_manage", remove), "declined", "I still use it")
	v.pipe(0, "ls", "notes")

	v.holds(agent.call("itda_manage", remove), "needs_confirmation")
	v.press("Approve").see("It is done when the agent calls again.")
	v.holds(agent.call("itda_manage", remove), `"status":"ok"`)
	v.pipe(2, "ls", "notes")
}

func TestUITakesAKeyForAnAgent(t *testing.T) {
	v := newViewer(t)
	site, address := v.serveSandbox()
	v.install(string(sandbox.Spec(address)))
	agent := v.connectAgent()
	const post = `{"action": "sandbox.create-notice", "args": {"title": "Lunch"}}`
	v.holds(agent.call("itda_call", post), "auth_required", "call itda_login", "!terminal")

	signedIn := agent.begin("itda_login", `{"site": "sandbox"}`)
	v.visit(v.nextAddress()).see("Your agent asks you to sign in", address).control("With a key")
	v.inspect("agent-sign-in").press("With a key").fill("[type=password]", sandbox.Key).press("Continue").see("Signed in.")
	v.holds(signedIn(), `"status":"ok"`)

	id := regexp.MustCompile(`"approval":"(\w+)"`).FindStringSubmatch(agent.call("itda_call", post))[1]
	v.press("Waiting").see("Post a notice", "Lunch").inspect("plain-review").press("Approve").see("Take it back")
	v.holds(agent.call("itda_call", `{"action": "sandbox.create-notice", "approval": "`+id+`"}`), `"status":"ok"`)
	v.holds(site.Received("POST", "/api/notices")[0].Header.Get("X-Api-Key"), sandbox.Key)
}

func TestUIIsOfferedWhenAClientIsConnected(t *testing.T) {
	d := newComputer(t, "")
	settings := func() string {
		home := strings.TrimPrefix(d.system.Environ[0], "HOME=")
		content, err := os.ReadFile(filepath.Join(home, ".cursor", "mcp.json"))
		d.must(err)
		return string(content)
	}
	d.holds(d.pipe(0, "mcp", "install", "cursor"), "itda mcp install cursor --approve-in-browser")
	d.start("mcp", "install", "cursor").answer("need no terminal?", "n").end(0)
	d.holds(settings(), "!--approve-in-browser")
	d.start("mcp", "install", "cursor").answer("need no terminal?", "").end(0)
	d.holds(settings(), "--approve-in-browser")
}
