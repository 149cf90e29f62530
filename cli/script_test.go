package cli_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types/clock/clocktest"
)

// TestScripts runs the scenarios in testdata/script. Besides testscript's own
// commands they have these, in which files are relative to $WORK:
//
//	run <exit> [<file] <args>…                 run itda, with a file piped in
//	terminal <exit> [<see> <type>]… -- <args>… run it in a terminal, typing a line on seeing each text
//	capture <VAR> <regexp>                     keep the first group of a match in the last output
//	ask <site> <question> <line>…              store an agent's request about a site
//	later <duration>                           move the clock
//	sandbox                                    serve the sandbox at $SITE, and write its spec.yaml
//	serve <folder>                             serve a folder at $SITE, in place of what was there
//	received <method> <path> <count>           require that $SITE got so many such requests
//
// Commands run in this process, under a clock that skips the pacing.
func TestScripts(t *testing.T) {
	stored, err := filepath.Abs("testdata/stored")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			s := &scene{}
			server := httptest.NewServer(s)
			env.Defer(server.Close)
			env.Values["scene"] = s
			env.Vars = append(env.Vars, "SITE="+server.URL, "HOME="+env.WorkDir, "ITDA_HOME="+env.WorkDir+"/home", "ITDA_ALLOW_LOCAL=1",
				"ITDA_TRANSPORT=http", "ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=open sesame", "KEY="+sandbox.Key, "NO_COLOR=1", "STORED="+stored)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"run": in((*scene).run), "terminal": in((*scene).terminal), "capture": in((*scene).capture), "later": in((*scene).later),
			"sandbox": in((*scene).sandbox), "serve": in((*scene).serve), "received": in((*scene).received),
			"ask": in((*scene).ask),
		},
	})
}

// A scene is one script's site, clock and last output.
type scene struct {
	clock  clocktest.Clock
	output string

	mu       sync.Mutex
	site     http.Handler
	requests []string
}

func in(command func(*scene, *testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) { command(ts.Value("scene").(*scene), ts, args) }
}

func (s *scene) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	site := s.site
	s.mu.Unlock()
	site.ServeHTTP(w, r)
}

func (s *scene) host(site http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.site = site
}

func (s *scene) sandbox(ts *testscript.TestScript, _ []string) {
	s.host(sandbox.New())
	ts.Check(os.WriteFile(ts.MkAbs("spec.yaml"), sandbox.Spec(ts.Getenv("SITE")), 0o600))
}

// serve answers /x with the file x, x.html or x.json. A first line "HTTP <status>
// [<header>: <value>]" gives the status. Without the folder, the site is down.
func (s *scene) serve(ts *testscript.TestScript, args []string) {
	folder := ts.MkAbs(args[0])
	s.host(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(folder); err != nil {
			panic(http.ErrAbortHandler)
		}
		kinds := map[string]string{"": "", ".html": "text/html; charset=utf-8", ".json": "application/json"}
		for _, extension := range slices.Sorted(maps.Keys(kinds)) {
			content, err := os.ReadFile(folder + path.Clean(r.URL.Path) + extension)
			if err != nil {
				continue
			}
			body, status := strings.ReplaceAll(string(content), "$SITE", "http://"+r.Host), http.StatusOK
			if head := regexp.MustCompile(`^HTTP (\d+)(?: ([\w-]+): (.*))?\n`).FindStringSubmatch(body); head != nil {
				status, _ = strconv.Atoi(head[1])
				if body = body[len(head[0]):]; head[2] != "" {
					w.Header().Set(head[2], head[3])
				}
			}
			if extension != "" {
				w.Header().Set("Content-Type", kinds[extension])
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
			return
		}
		http.NotFound(w, r)
	}))
}

func (s *scene) received(ts *testscript.TestScript, args []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	matching := slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return r != args[0]+" "+args[1] })
	if strconv.Itoa(len(matching)) != args[2] {
		ts.Fatalf("the site received %q", s.requests)
	}
}

func (s *scene) ask(ts *testscript.TestScript, args []string) {
	m, err := setup.Open(setup.Config{Runtime: runtime.Config{Home: ts.Getenv("ITDA_HOME"), Clock: s.system(ts, nil).Clock}})
	ts.Check(err)
	defer m.Close()
	review := request.Review{Kind: request.Extend, Site: args[0], Question: args[1], Lines: args[2:]}
	_, err = m.Requests().Ask(context.Background(), review, "")
	ts.Check(err)
}

func (s *scene) later(ts *testscript.TestScript, args []string) {
	d, err := time.ParseDuration(args[0])
	ts.Check(err)
	s.clock.Advance(d)
}

func (s *scene) capture(ts *testscript.TestScript, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(s.output)
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

var scriptSettings = strings.Fields(`HOME PATH NO_COLOR ITDA_HOME ITDA_ALLOW_LOCAL ITDA_TRANSPORT ITDA_SECRET_STORE ITDA_VAULT_PASSPHRASE
	ITDA_BROWSER ITDA_SECRET__SANDBOX__DEFAULT__API_KEY NPM_CONFIG_REGISTRY`)

func (s *scene) system(ts *testscript.TestScript, args []string) cli.System {
	sys := cli.System{Clock: &s.clock}
	sys.Executable, _ = exec.LookPath("itda")
	for _, name := range scriptSettings {
		if value := ts.Getenv(name); value != "" {
			sys.Environ = append(sys.Environ, name+"="+value)
		}
	}
	for _, arg := range args {
		if _, err := os.Stat(ts.MkAbs(arg)); err == nil && strings.Contains(arg, ".") {
			arg = ts.MkAbs(arg)
		}
		sys.Args = append(sys.Args, arg)
	}
	return sys
}

func (s *scene) run(ts *testscript.TestScript, args []string) {
	exit, args, input := args[0], args[1:], ""
	if len(args) > 0 && strings.HasPrefix(args[0], "<") {
		input, args = ts.ReadFile(args[0][1:]), args[1:]
	}
	var output strings.Builder
	sys := s.system(ts, args)
	sys.Stdin, sys.Stdout, sys.Stderr = strings.NewReader(input), io.MultiWriter(ts.Stdout(), &output), io.MultiWriter(ts.Stderr(), &output)
	got := cli.Run(context.Background(), sys)
	if s.output = output.String(); strconv.Itoa(got) != exit {
		ts.Fatalf("exit %d, want %s", got, exit)
	}
}

// terminal puts the whole screen in stdout. Typing ^C interrupts, and seeing ""
// types ahead, before the command starts.
func (s *scene) terminal(ts *testscript.TestScript, args []string) {
	split := slices.Index(args, "--")
	dialogue := args[1:split]
	keyboard, tty, err := pty.Open()
	ts.Check(err)
	defer keyboard.Close()
	ts.Check(pty.Setsize(tty, &pty.Winsize{Rows: 40, Cols: 100}))
	ctx, interrupt := context.WithTimeout(context.Background(), time.Minute)
	defer interrupt()
	if len(dialogue) > 0 && dialogue[0] == "" {
		_, _ = fmt.Fprintln(keyboard, dialogue[1])
		_, _ = keyboard.Read(make([]byte, 64)) // its echo shows that it has arrived
		dialogue = dialogue[2:]
	}
	screen := make(chan string)
	go func() {
		var seen []byte
		for letter, from := make([]byte, 1), 0; ; {
			if _, err := keyboard.Read(letter); err != nil {
				screen <- strings.ReplaceAll(string(seen), "\r\n", "\n")
				return
			}
			if seen = append(seen, letter...); len(dialogue) == 0 || !strings.Contains(string(seen[from:]), dialogue[0]) {
				continue
			}
			if dialogue[1] == "^C" {
				interrupt()
			}
			_, _ = io.WriteString(keyboard, dialogue[1]+"\r")
			dialogue, from = dialogue[2:], len(seen)
		}
	}()
	sys := s.system(ts, args[split+1:])
	sys.Stdin, sys.Stdout, sys.Stderr = tty, tty, tty
	got := cli.Run(ctx, sys)
	_ = tty.Close()
	s.output = <-screen
	if _, _ = io.WriteString(ts.Stdout(), s.output); strconv.Itoa(got) != args[0] || len(dialogue) > 0 {
		ts.Fatalf("exit %d, want %s; never seen: %q", got, args[0], dialogue)
	}
}
