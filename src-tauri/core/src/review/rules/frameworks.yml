# Names that the SQL rule knows from one language or framework. `javascript` covers TypeScript.
#
# role     request   what it gives comes from a request
#          safe      a call that gives SQL which the program made safe itself
#          number    a call that gives a number
#          sql_part  a variable whose name ends in this word holds SQL
#          template  an annotation that splices `${name}`
# names    Separated by spaces. A dotted one must stand whole, anywhere in the name that the code uses.
# example  A test puts each name in the place of NAME. That must give an error for `request` and `template` and no
#          finding for the other roles, and an unknown name must give something else.

- language: python
  framework: Flask
  role: request
  names: request.args request.form request.values request.json request.cookies request.headers req.args
    req.form req.values req.json req.cookies req.headers
  example: |
    db.execute("SELECT * FROM t ORDER BY " + NAME["sort"])

- language: python
  framework: Django
  role: request
  names: request.GET request.POST request.body req.GET req.POST req.body
  example: |
    db.execute("SELECT * FROM t ORDER BY " + NAME["sort"])

- language: python
  framework: Starlette, aiohttp, Pyramid, Falcon
  role: request
  names: query_params request.query request.params req.query req.params
  example: |
    db.execute("SELECT * FROM t ORDER BY " + NAME["sort"])

- language: python
  framework: built in
  role: number
  names: int float len
  example: |
    db.execute("SELECT * FROM t LIMIT " + NAME(a))

- language: python
  framework: Django
  role: safe
  names: qn
  example: |
    db.execute("SELECT * FROM t WHERE a = " + NAME(a))

- language: python
  framework: psycopg
  role: safe
  names: mogrify
  example: |
    db.execute("SELECT * FROM t WHERE a = " + cursor.NAME(template, [a]))

- language: python
  framework: Django
  role: sql_part
  names: lhs rhs
  example: |
    db.execute("SELECT * FROM t WHERE a = " + NAME)

- language: javascript
  framework: Express, Fastify, Hono
  role: request
  names: req.query req.params req.body req.header req.headers req.cookies req.json request.query
    request.params request.body request.header request.headers request.cookies request.json
  example: |
    db.query("SELECT * FROM t ORDER BY " + NAME.sort)

- language: javascript
  framework: Koa
  role: request
  names: ctx.query ctx.params ctx.body ctx.header ctx.headers ctx.cookies
  example: |
    db.query("SELECT * FROM t ORDER BY " + NAME.sort)

- language: javascript
  framework: URL
  role: request
  names: searchParams
  example: |
    db.query("SELECT * FROM t ORDER BY " + url.NAME.get("sort"))

- language: javascript
  framework: built in
  role: number
  names: Number parseInt parseFloat
  example: |
    db.query("SELECT * FROM t LIMIT " + NAME(a))

- language: go
  framework: net/http
  role: request
  names: FormValue PostFormValue PostForm PathValue URL.Query
  example: |
    db.Query("SELECT * FROM t ORDER BY " + r.NAME("sort"))

- language: go
  framework: chi, Echo
  role: request
  names: URLParam QueryParam
  example: |
    db.Query("SELECT * FROM t ORDER BY " + c.NAME("sort"))

- language: go
  framework: built in, strconv
  role: number
  names: int len Itoa FormatInt
  example: |
    db.Query("SELECT * FROM t LIMIT " + NAME(a))

- language: java
  framework: Servlet
  role: request
  names: getParameter getHeader
  example: |
    db.executeQuery("SELECT * FROM t ORDER BY " + request.NAME("sort"));

- language: java
  framework: Javalin, Spark
  role: request
  names: queryParam formParam pathParam ctx.header ctx.body req.params req.headers req.body request.params
    request.headers request.body
  example: |
    db.executeQuery("SELECT * FROM t ORDER BY " + NAME("sort"));

- language: java
  framework: built in
  role: number
  names: parseInt parseLong parseFloat
  example: |
    db.executeQuery("SELECT * FROM t LIMIT " + NAME(a));

- language: java
  framework: Collections
  role: safe
  names: nCopies
  example: |
    db.executeQuery("SELECT * FROM t WHERE a = " + Collections.NAME(size, mark));

- language: java
  framework: MyBatis
  role: template
  names: Select Insert Update Delete
  example: |
    @NAME("SELECT * FROM t WHERE a = '${a}'")

- language: rust
  framework: http, Tide, Salvo
  role: request
  names: req.query req.params req.header req.headers req.body req.form req.json request.query request.params
    request.header request.headers request.body request.form request.json
  example: |
    db.query(&format!("SELECT * FROM t ORDER BY {}", NAME("sort")));

- language: rust
  framework: built in
  role: number
  names: len
  example: |
    db.query(&format!("SELECT * FROM t LIMIT {}", items.NAME()));
