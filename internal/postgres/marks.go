package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// RefusedError says why a database or role cannot be ours. Nothing was changed.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

const markPrefix = "fleetgate: database "

// mark is the comment on a database and its roles. It lives in the server and
// holds no UID, so it survives a restore of either the server or Kubernetes.
func (d Database) mark() string {
	return markPrefix + d.Name + " of namespace " + d.Namespace
}

// found says which parts of a Database exist already.
type found struct{ database, owner, backup bool }

// inspect fails with a *RefusedError if a part exists without our mark.
func (d Database) inspect(ctx context.Context, conn *pgx.Conn) (found, error) {
	if why := d.reserved(conn.Config().User); why != "" {
		return found{}, &RefusedError{why + "; choose another databaseName"}
	}
	ownerMark, ownerExists, err := roleComment(ctx, conn, d.Name)
	if err != nil {
		return found{}, err
	}
	backupMark, backupExists, err := roleComment(ctx, conn, d.Backup.Name)
	if err != nil {
		return found{}, err
	}

	var databaseMark, databaseOwner string
	const query = `SELECT coalesce(pg_catalog.shobj_description(oid, 'pg_database'), ''), pg_catalog.pg_get_userbyid(datdba)::text
		FROM pg_catalog.pg_database WHERE datname = $1`
	err = conn.QueryRow(ctx, query, d.Name).Scan(&databaseMark, &databaseOwner)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return found{}, fmt.Errorf("look for database %q: %w", d.Name, err)
	}
	databaseExists := err == nil
	// CREATE DATABASE cannot share a transaction with its comment, so a marked owner vouches for it.
	vouchedFor := databaseMark == "" && databaseOwner == d.Name && ownerMark == d.mark()

	switch {
	case databaseExists && databaseMark != d.mark() && !vouchedFor:
		return found{}, d.refuse("database", d.Name, databaseMark)
	case ownerExists && ownerMark != d.mark():
		return found{}, d.refuse("role", d.Name, ownerMark)
	case backupExists && backupMark != d.mark() && d.Backup.Enabled:
		return found{}, d.refuse("role", d.Backup.Name, backupMark)
	}
	return found{database: databaseExists, owner: ownerExists, backup: backupMark == d.mark()}, nil
}

// reserved says why no mark can make the name ours, or returns "". Handing these
// over would close the server's own databases, or reset the admin's password.
func (d Database) reserved(admin string) string {
	switch {
	case d.Name == "public" || d.Name == "none" || strings.HasPrefix(d.Name, "pg_"):
		return fmt.Sprintf("PostgreSQL reserves the role name %q", d.Name)
	case d.Name == maintenanceDatabase || d.Name == "template0" || d.Name == "template1":
		return fmt.Sprintf("database %q is the server's own", d.Name)
	case slices.Contains(d.logins(), admin):
		return fmt.Sprintf("role %q is the server's admin", admin)
	}
	return ""
}

func (d Database) refuse(kind, name, comment string) error {
	// The backup role of one database can have the name of another's owner.
	if strings.HasPrefix(comment, markPrefix) && !strings.HasPrefix(comment, markPrefix+d.Name+" ") {
		return &RefusedError{fmt.Sprintf("%s %q serves another Database; choose another databaseName", kind, name)}
	}
	return &RefusedError{fmt.Sprintf(
		"%s %q exists on the server and was not created for this Database; choose another databaseName, "+
			"or hand the %s over with: COMMENT ON %s %s IS %s",
		kind, name, kind, strings.ToUpper(kind), identifier(name), literal(d.mark()))}
}

func roleComment(ctx context.Context, conn *pgx.Conn, role string) (comment string, exists bool, err error) {
	const query = `SELECT coalesce(pg_catalog.shobj_description(oid, 'pg_authid'), '') FROM pg_catalog.pg_roles WHERE rolname = $1`
	err = conn.QueryRow(ctx, query, role).Scan(&comment)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", false, nil
	}
	if err != nil {
		return "", false, fmt.Errorf("look for role %q: %w", role, err)
	}
	return comment, true, nil
}
