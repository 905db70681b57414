package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Database is a logical database, owned by a login role of the same name.
type Database struct {
	Name string
	// Namespace is the Kubernetes namespace that the database is marked for.
	Namespace string
	Password  string
	Backup    BackupRole
}

// BackupRole may read and write the database. One that is not enabled is not
// created, and loses its login if it was created before.
type BackupRole struct {
	Enabled        bool
	Name, Password string
}

// Check fails with a *RefusedError if Provision would. It needs no passwords and changes nothing.
func (s Server) Check(ctx context.Context, d Database) error {
	ctx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	return s.session(ctx, maintenanceDatabase, func(conn *pgx.Conn) error {
		_, err := d.inspect(ctx, conn)
		return err
	})
}

// Provision creates the database and its roles, or brings them back into shape.
// It can be repeated and interrupted at any point, and never drops anything.
func (s Server) Provision(ctx context.Context, d Database) error {
	ctx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	return s.session(ctx, maintenanceDatabase, func(conn *pgx.Conn) error {
		exists, err := d.inspect(ctx, conn)
		if err != nil {
			return err
		}
		if err := d.ensureRoles(ctx, conn, exists); err != nil {
			return err
		}
		return asMemberOf(ctx, conn, d.logins(), func() error {
			if err := d.ensureDatabase(ctx, conn, exists); err != nil {
				return err
			}
			return s.session(ctx, d.Name, func(conn *pgx.Conn) error {
				return exec(ctx, conn, "grant rights on schema public", d.schemaGrants()...)
			})
		})
	})
}

func (d Database) logins() []string {
	if d.Backup.Enabled {
		return []string{d.Name, d.Backup.Name}
	}
	return []string{d.Name}
}

func (d Database) ensureRoles(ctx context.Context, conn *pgx.Conn, exists found) error {
	if err := d.ensureLogin(ctx, conn, d.Name, d.Password, exists.owner); err != nil {
		return err
	}
	if d.Backup.Enabled {
		return d.ensureLogin(ctx, conn, d.Backup.Name, d.Backup.Password, exists.backup)
	}
	if exists.backup {
		return exec(ctx, conn, "lock the backup role", "ALTER ROLE "+identifier(d.Backup.Name)+" NOLOGIN")
	}
	return nil
}

func (d Database) ensureLogin(ctx context.Context, conn *pgx.Conn, name, password string, exists bool) error {
	verifier, err := scramVerifier(password)
	if err != nil {
		return err
	}
	role := identifier(name)
	login := role + " LOGIN PASSWORD " + literal(verifier)
	if exists {
		return exec(ctx, conn, "alter role "+role, "ALTER ROLE "+login)
	}
	return exec(ctx, conn, "create role "+role, "CREATE ROLE "+login, "COMMENT ON ROLE "+role+" IS "+literal(d.mark()))
}

func (d Database) ensureDatabase(ctx context.Context, conn *pgx.Conn, exists found) error {
	name := identifier(d.Name)
	if !exists.database {
		if err := exec(ctx, conn, "create database "+name, "CREATE DATABASE "+name+" OWNER "+name); err != nil {
			return err
		}
	}
	statements := []string{
		"ALTER DATABASE " + name + " OWNER TO " + name,
		"COMMENT ON DATABASE " + name + " IS " + literal(d.mark()),
		"REVOKE CONNECT ON DATABASE " + name + " FROM PUBLIC",
	}
	for _, role := range d.logins() {
		statements = append(statements, "GRANT CONNECT ON DATABASE "+name+" TO "+identifier(role))
	}
	return exec(ctx, conn, "grant rights on database "+name, statements...)
}

func (d Database) schemaGrants() []string {
	owner, backup := identifier(d.Name), identifier(d.Backup.Name)
	grants := []string{"GRANT USAGE, CREATE ON SCHEMA public TO " + owner}
	if !d.Backup.Enabled {
		return grants
	}
	return append(grants,
		"GRANT USAGE, CREATE ON SCHEMA public TO "+backup,
		"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO "+backup,
		"GRANT USAGE, SELECT, UPDATE ON ALL SEQUENCES IN SCHEMA public TO "+backup,
		"ALTER DEFAULT PRIVILEGES FOR ROLE "+owner+" IN SCHEMA public GRANT SELECT ON TABLES TO "+backup,
		"ALTER DEFAULT PRIVILEGES FOR ROLE "+owner+" IN SCHEMA public GRANT SELECT ON SEQUENCES TO "+backup,
	)
}

// asMemberOf runs work with the rights of the roles. An administrator who is no
// superuser, as on managed services, has to join them for that time.
func asMemberOf(ctx context.Context, conn *pgx.Conn, roles []string, work func() error) error {
	if len(roles) == 0 {
		return work()
	}
	role, rest := identifier(roles[0]), roles[1:]
	var member bool
	if err := conn.QueryRow(ctx, `SELECT pg_catalog.pg_has_role($1::name, 'USAGE')`, roles[0]).Scan(&member); err != nil {
		return fmt.Errorf("check membership of role %s: %w", role, err)
	}
	if member {
		return asMemberOf(ctx, conn, rest, work)
	}
	if err := exec(ctx, conn, "join role "+role, "GRANT "+role+" TO CURRENT_USER"); err != nil {
		return err
	}
	err := asMemberOf(ctx, conn, rest, work)
	return errors.Join(err, exec(ctx, conn, "leave role "+role, "REVOKE "+role+" FROM CURRENT_USER"))
}

// exec sends the statements as one message, which the server runs as one
// transaction. The error names the purpose, since a statement may hold a verifier.
func exec(ctx context.Context, conn *pgx.Conn, purpose string, statements ...string) error {
	if err := conn.PgConn().Exec(ctx, strings.Join(statements, "; ")).Close(); err != nil {
		return fmt.Errorf("%s: %w", purpose, err)
	}
	return nil
}
