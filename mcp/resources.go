package mcp

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const maxResources = 100

// resources are the links that this server has given, oldest first. Nothing else
// can be read, so an agent reaches no other file, and no site beyond [Options.Site].
type resources struct {
	mu   sync.Mutex
	uris []string
}

// offerFile lets the client read the text of the file that a result links to.
func (s *server) offerFile(outcome any) {
	result, _ := outcome.(*runtime.Result)
	if result == nil || result.File == nil {
		return
	}
	to := link(result.File)
	s.resources.mu.Lock()
	defer s.resources.mu.Unlock()
	s.protocol.AddResource(&sdk.Resource{URI: to.URI, Name: to.Name, MIMEType: "text/plain"},
		func(ctx context.Context, _ *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return readFile(ctx, result)
		})
	uris := slices.DeleteFunc(s.resources.uris, func(uri string) bool { return uri == to.URI })
	if len(uris) == maxResources {
		s.protocol.RemoveResources(uris[0])
		uris = uris[1:]
	}
	s.resources.uris = append(uris, to.URI)
}

func readFile(ctx context.Context, result *runtime.Result) (*sdk.ReadResourceResult, error) {
	text, meta, err := result.FileText(ctx)
	if e := types.AsError(err); e != nil {
		message := fmt.Sprintf("%s: %s; %s", e.Code, e.Message, forAgent(e.Remedy, e.Steps))
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
	}
	preface := runtime.Note
	if meta.Incomplete != "" {
		preface += " This is not all: " + meta.Incomplete + "."
	}
	if meta.Next != "" {
		const format = " For the rest, call %s.%s with the same inputs and next: %s"
		preface += fmt.Sprintf(format, result.Site, result.Action, meta.Next)
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: preface + "\n" + text}}}, nil
}
