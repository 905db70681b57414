// Command fleetgate refuses bad Camunda claims, plugin registrations and
// bucket reservations, at the API server and in pull requests.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// exitStatus ends the program with that status. The command has already said why.
type exitStatus int

const (
	exitRefused   exitStatus = 1
	exitCannotRun exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(int(status))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) exitStatus {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	var status exitStatus
	if err == nil || errors.As(err, &status) {
		return status
	}
	root.PrintErrln("fleetgate:", err)
	return exitCannotRun
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "fleetgate",
		Short: "Refuse bad claims, registrations and reservations before they are stored",
		Long: `fleetgate refuses bad Camunda claims, plugin registrations and bucket
reservations at the API server, and gives the same verdict offline.

Exit status: 0 if all was admitted or passed, 1 if something was refused or
failed, 2 if the command could not run.`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		checkCommand(),
		auditCommand(),
		newCommand(),
		planCommand(),
		testCommand(),
		exploreCommand(),
		serveCommand(),
		devCommand(),
		rulesCommand(),
		crdsCommand(),
		versionCommand(),
	)
	return root
}
