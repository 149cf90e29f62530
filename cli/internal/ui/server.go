// Package ui is the person's page: it shows what waits for them, their sites and the log.
//
// Make a [Server] with [New], and give the person a way in with [Server.Open] or
// [Server.Link]. The page is a second face on setup.Manager and runtime.Runtime,
// and decides nothing by itself. guard.go keeps out all but the person, and a
// task is their person.Terminal.
package ui

import (
	"context"
	"crypto/rand"
	"embed"
	"html/template"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
)

//go:embed assets templates
var files embed.FS

// Config sets up a [Server].
type Config struct {
	Manager *setup.Manager
	// Dir is a private folder for the page's own files. It is made when needed.
	Dir string
	// OpenInBrowser shows an address in the person's browser. It may block.
	OpenInBrowser func(address string)
}

// A Server serves the page. It costs nothing, and does not listen, until a link is asked for.
type Server struct {
	Config
	root      string // the random path that the page and its cookie are under
	session   string // the cookie's value
	templates func() *template.Template
	listen    func() (host string, err error)

	serving context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	links    links
	watchers watchers
	tasks    tasks
	history  history
	answered answeredRequests
}

// New returns a server. Close it before its Manager.
func New(config Config) *Server {
	s := &Server{Config: config, root: "/" + rand.Text() + "/", session: rand.Text()}
	s.serving, s.stop = context.WithCancel(context.Background())
	s.templates = sync.OnceValue(s.parseTemplates)
	s.listen = sync.OnceValues(s.start)
	return s
}

// Close stops the page and the work that was begun on it.
func (s *Server) Close() {
	s.stop()
	s.running.Wait()
	s.links.dropAll()
}

func (s *Server) start() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", types.Errorf(types.RequestFailed, "the page cannot listen on 127.0.0.1: %w", err).
			Fix("allow itda to listen there, or use `itda approve` in a terminal")
	}
	host := listener.Addr().String()
	server := &http.Server{
		Handler:           s.guard(host, s.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return s.serving },
	}
	s.running.Go(func() { _ = server.Serve(listener) })
	s.running.Go(func() {
		<-s.serving.Done()
		// Handlers end with their context, but a browser may hold a connection that it never uses.
		grace, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	})
	return host, nil
}

// routes serves the paths below the root. No GET changes anything.
func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	})
	mux.HandleFunc("GET /live", s.stream)

	mux.Handle("GET /{$}", s.show(s.waitingPage))
	mux.Handle("POST /approvals/{id}", s.accept(s.answerApproval))
	mux.Handle("POST /requests/{id}", s.accept(s.answerRequest))

	mux.Handle("GET /sites", s.show(s.sitesPage))
	mux.Handle("POST /sites", s.act(s.addSite))
	mux.Handle("GET /sites/{site}", s.show(s.sitePage))
	mux.Handle("POST /sites/{site}/login", s.act(s.login))
	mux.Handle("POST /sites/{site}/logout", s.act(s.logout))
	mux.Handle("POST /sites/{site}/check", s.act(s.check))
	mux.Handle("POST /sites/{site}/refresh", s.act(s.refresh))
	mux.Handle("POST /sites/{site}/extend", s.act(s.extend))
	mux.Handle("POST /sites/{site}/resume", s.act(s.resume))
	mux.Handle("POST /sites/{site}/allow", s.act(s.allowHost))
	mux.Handle("POST /sites/{site}/revoke", s.act(s.revokeHost))
	mux.Handle("POST /sites/{site}/remove", s.act(s.remove))
	mux.Handle("GET /sites/{site}/reads/{action}", s.show(s.readPage))
	mux.Handle("POST /sites/{site}/reads/{action}", s.show(s.readPage))

	mux.Handle("GET /tasks/{id}", s.show(s.taskPage))
	mux.Handle("POST /tasks/{id}/answer", s.accept(s.answerTask))
	mux.Handle("POST /tasks/{id}/cancel", s.accept(s.cancelTask))

	mux.Handle("GET /activity", s.show(s.activityPage))

	mux.Handle("GET /", s.show(func(*http.Request) (page, error) {
		return page{}, types.Errorf(types.NotFound, "there is no such page").Fix("choose one from the menu")
	}))
	return mux
}
