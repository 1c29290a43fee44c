-- Run as a superuser, with DATABASE_PASSWORD in the environment. It needs psql 15 or later.
\getenv password DATABASE_PASSWORD
CREATE ROLE duecourse LOGIN PASSWORD :'password' NOSUPERUSER NOBYPASSRLS;
CREATE DATABASE duecourse OWNER duecourse;
