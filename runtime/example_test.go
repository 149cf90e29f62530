package runtime_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
)

// Call a read of an installed site. A real program passes os.Getenv.
func Example() {
	getenv, cleanup := installSandbox()
	defer cleanup()

	config, err := runtime.FromEnv(getenv)
	check(err)
	itda, err := runtime.Open(config)
	check(err)
	defer itda.Close()

	result, err := itda.Call(context.Background(), runtime.Request{Action: "sandbox.list-notices"})
	check(err)
	var list struct{ Items []struct{ ID int } }
	check(result.Decode(&list))
	fmt.Println(list.Items, "of", *result.Meta.Total)
	// Output: [{8} {7} {6} {5} {4}] of 8
}

// A change is sent once, after a person has said yes.
func ExampleRuntime_Call_change() {
	getenv, cleanup := installSandbox()
	defer cleanup()
	config, err := runtime.FromEnv(getenv)
	check(err)
	itda, err := runtime.Open(config)
	check(err)
	defer itda.Close()
	ctx := context.Background()

	change := runtime.Request{Action: "sandbox.create-notice", Inputs: map[string]any{"title": "Lunch"}}
	_, err = itda.Call(ctx, change)
	fmt.Println(types.CodeOf(err))
	change.Approval = types.AsError(err).Approval

	// The person runs `itda approve`, or your program shows them the Review and asks.
	_, err = itda.Decide(ctx, change.Approval, true)
	check(err)

	for range 2 {
		_, err = itda.Call(ctx, change)
		fmt.Println(types.CodeOf(err))
	}
	// Output:
	// approval_required
	// ok
	// approval_expired
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// installSandbox serves the practice site and installs it in a throwaway data directory.
func installSandbox() (getenv func(string) string, cleanup func()) {
	site := httptest.NewServer(sandbox.New())
	home, err := os.MkdirTemp("", "itda")
	check(err)
	folder := filepath.Join(home, "specs", "sandbox")
	check(os.MkdirAll(folder, 0o700))
	check(os.WriteFile(filepath.Join(folder, "spec.yaml"), sandbox.Spec(site.URL), 0o600))
	env := map[string]string{"ITDA_HOME": home, "ITDA_ALLOW_LOCAL": "1", "ITDA_SECRET__SANDBOX__DEFAULT__API_KEY": sandbox.Key}
	return func(name string) string { return env[name] }, func() {
		site.Close()
		check(os.RemoveAll(home))
	}
}
