package remedy_test

import (
	"fmt"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

func Example() {
	err := types.Errorf(types.AuthRequired, "the session has ended").Fix("sign in again: %s", remedy.Login("wiki", "work"))
	fmt.Println(err.Remedy)
	fmt.Println(err.Steps[0].Verb, err.Steps[0].Site, err.Steps[0].Account)
	// Output:
	// sign in again: run `itda login wiki --account work`
	// login wiki work
}

// Text from a site stays one word of the command, even if it looks like a blank.
func ExampleStep_Command() {
	fmt.Println(remedy.Setup("https://a.example/?q=1;reboot").With("--name", "<x>").Command())
	fmt.Println(remedy.Setup("").With("--user").Blank("name").Command())
	fmt.Println(remedy.Login("wiki", types.DefaultAccount).Command())
	// Output:
	// itda setup 'https://a.example/?q=1;reboot' --name '<x>'
	// itda setup <address> --user <name>
	// itda login wiki
}
