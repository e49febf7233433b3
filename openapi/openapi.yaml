openapi: 3.0.3
info:
  title: Hatchery
  version: 0.2.0
  license: {name: Apache-2.0, url: 'https://www.apache.org/licenses/LICENSE-2.0'}
  description: |
    Named worlds of tagged entities, changed over HTTP and by Lua systems.

    Bodies are JSON whatever their content type. Unknown members of a request are refused; clients
    must ignore unknown members of a reply. Every change is atomic, and no reply shows state that a
    crash could lose. The WebSocket at `/v1/worlds/{world}/stream` is described in `asyncapi.yaml`.

    `x-role` is the least role that an operation needs on its world. `server-reader` and
    `server-admin` need that role on all worlds (`"*"`). `joiner` is a player, or a guest where the
    world admits them. A role above player on a pattern covers its rooms.
servers:
  - url: .
    description: Where this document is served, with any path prefix of a proxy.
security:
  - bearer: []
  - {}
tags:
  - {name: Worlds, description: 'Creating, updating and exporting worlds.'}
  - {name: Entities, description: 'Entities, their tags and their data.'}
  - {name: Systems, description: Lua and native systems.}
  - {name: Time, description: Ticks and the clock.}
  - {name: Resources, description: Named JSON values of a world.}
  - {name: Events, description: Inputs for the next tick.}
  - {name: Definitions, description: 'Components, templates, modules, views, inputs and grids.'}
  - {name: History, description: 'The past: hashes, forks, rewinds and differences.'}
  - {name: Rooms, description: 'Joining a world, and the rooms of a pattern.'}
  - {name: Access, description: Tokens and bars.}
  - {name: Server, description: Health and metrics.}

paths:
  /v1/worlds:
    get:
      operationId: listWorlds
      tags: [Worlds]
      summary: List the worlds that the token may read
      x-role: reader
      responses:
        '200':
          description: The worlds, by name.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WorldList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createWorld
      tags: [Worlds]
      summary: Create or import a world
      description: >-
        Only `name` is needed. An export is a world document too, and its copy continues exactly as
        the original does. The body is read as a stream and may be compressed with gzip.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WorldDocument'}
      responses:
        '201':
          description: The new world, stopped.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/World'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: getWorld
      tags: [Worlds]
      summary: Read a world's summary
      x-role: reader
      responses:
        '200':
          description: The summary.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/World'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteWorld
      tags: [Worlds]
      summary: Delete a world and its history
      x-role: admin
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/apply:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: applyWorld
      tags: [Worlds]
      summary: Bring a world in line with a document
      description: >-
        Creates the world if there is none. Otherwise replaces all its definitions, `hz`, `stages`
        and `position` in one commit, and adds the resources that it lacks. Its entities, tick count
        and other resources stay.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - name: rooms
          in: query
          description: >-
            On a pattern, also updates each of its rooms, in a commit of its own. A room that refuses stays as it
            was, and is listed in `refused`.
          schema: {type: boolean}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WorldDocument'}
      responses:
        '200':
          description: What changed.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Applied'}
        '201':
          description: The world was created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Applied'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/export:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: exportWorld
      tags: [Worlds]
      summary: Export a world
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The world document, streamed.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WorldDocument'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/entities:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listEntities
      tags: [Entities]
      summary: List entities by ascending id
      description: >-
        Pass `next` as `after` until it is null. To read every page at one instant, pass the first
        page's `seq` as `atSeq`.
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/query'
        - $ref: '#/components/parameters/where'
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntityPage'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: spawnEntity
      tags: [Entities]
      summary: Create an entity
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Spawn'}
      responses:
        '201':
          description: The new entity.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Entity'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/entities/{id}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/id'
    get:
      operationId: getEntity
      tags: [Entities]
      summary: Read an entity
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The entity.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Entity'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchEntity
      tags: [Entities]
      summary: Change an entity's data
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EntityPatch'}
      responses:
        '200':
          description: The entity after the change.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Entity'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteEntity
      tags: [Entities]
      summary: Delete an entity
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted, or already gone.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/entities/{id}/tags:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/id'
    post:
      operationId: retagEntity
      tags: [Entities]
      summary: Add and remove tags
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Retag'}
      responses:
        '200':
          description: The entity after the change.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Entity'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/entities/{id}/history:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/id'
    get:
      operationId: getEntityHistory
      tags: [History]
      summary: Find who changed an entity, and when
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/field'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
      responses:
        '200':
          description: The changes, oldest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntityHistory'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/count:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: countEntities
      tags: [Entities]
      summary: Count entities
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/query'
        - $ref: '#/components/parameters/where'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The number of matches.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Count'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/archetypes:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listArchetypes
      tags: [Entities]
      summary: List the sets of tags in use
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The archetypes that hold an entity.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ArchetypeList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/batch:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: runBatch
      tags: [Entities]
      summary: Make several changes, all or none
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Batch'}
      responses:
        '200':
          description: One result for each op.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BatchReply'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/systems:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listSystems
      tags: [Systems]
      summary: List systems in run order
      x-role: reader
      responses:
        '200':
          description: The systems.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SystemList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/systems/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putSystem
      tags: [Systems]
      summary: Create or replace a system
      description: >-
        A replaced system keeps its place in the schedule. With `dryRun`, tries one tick with this
        system in place, and answers with that tick's report and `diff` instead.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SystemDefinition'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SystemStatus'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SystemStatus'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getSystem
      tags: [Systems]
      summary: Read a system
      x-role: reader
      responses:
        '200':
          description: The system.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SystemStatus'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSystem
      tags: [Systems]
      summary: Delete a system
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/systems/{name}/run:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    post:
      operationId: runSystem
      tags: [Systems]
      summary: Run one system now
      description: >-
        The tick count stays.
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RunRequest'}
      responses:
        '200':
          description: The run's report.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TickReply'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/schedule:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: getSchedule
      tags: [Systems]
      summary: See the order of systems, and which run together
      x-role: reader
      responses:
        '200':
          description: The stages in order.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Schedule'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/components:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listComponents
      tags: [Definitions]
      summary: List components
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The components.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ComponentList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/components/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putComponent
      tags: [Definitions]
      summary: Create or replace a component
      description: >-
        Converts the entities that have its tag or field, or answers 409 if a value would not fit.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Component'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Component'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Component'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getComponent
      tags: [Definitions]
      summary: Read a component
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The component.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Component'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteComponent
      tags: [Definitions]
      summary: Delete a component
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/templates:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listTemplates
      tags: [Definitions]
      summary: List templates
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The templates.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TemplateList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/templates/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putTemplate
      tags: [Definitions]
      summary: Create or replace a template
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Template'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Template'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Template'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getTemplate
      tags: [Definitions]
      summary: Read a template
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The template.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Template'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteTemplate
      tags: [Definitions]
      summary: Delete a template
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/inputs:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listInputs
      tags: [Definitions]
      summary: List inputs
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The inputs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InputList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/inputs/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putInput
      tags: [Definitions]
      summary: Declare an input
      description: From now on, an event of this name that a client sends must fit it. Pending ones stay.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Input'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Input'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Input'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getInput
      tags: [Definitions]
      summary: Read an input
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The input.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Input'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteInput
      tags: [Definitions]
      summary: Delete an input
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/grids:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listGrids
      tags: [Definitions]
      summary: List grids
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The grids.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GridList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/grids/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putGrid
      tags: [Definitions]
      summary: Declare a grid
      description: Declaring it again keeps its cells if they fit, and is 409 otherwise.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Grid'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Grid'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Grid'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getGrid
      tags: [Definitions]
      summary: Read a grid
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The grid, without its cells.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Grid'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteGrid
      tags: [Definitions]
      summary: Delete a grid
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/grids/{name}/cells:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getCells
      tags: [Definitions]
      summary: Read a rectangle of a grid's cells
      x-role: reader
      parameters:
        - {name: x, in: query, description: Its first column; 0 by default., schema: {type: integer, minimum: 0}}
        - {name: 'y', in: query, description: Its first row; 0 by default., schema: {type: integer, minimum: 0}}
        - {name: width, in: query, description: Up to the edge by default., schema: {type: integer, minimum: 1}}
        - {name: height, in: query, description: Up to the edge by default., schema: {type: integer, minimum: 1}}
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The cells.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Rectangle'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putCells
      tags: [Definitions]
      summary: Write a rectangle of a grid's cells
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rectangle'}
      responses:
        '200':
          description: Written.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/modules:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listModules
      tags: [Definitions]
      summary: List modules
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The modules.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModuleList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/modules/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putModule
      tags: [Definitions]
      summary: Create or replace a module
      description: >-
        Reloads whatever requires it, atomically.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Module'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Module'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Module'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getModule
      tags: [Definitions]
      summary: Read a module
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The module.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Module'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteModule
      tags: [Definitions]
      summary: Delete a module
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/views:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listViews
      tags: [Definitions]
      summary: List views
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The views.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ViewList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/views/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putView
      tags: [Definitions]
      summary: Create or replace a view
      description: >-
        Its subscribers get a new snapshot.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/View'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/View'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/View'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getView
      tags: [Definitions]
      summary: Read a view
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The view.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/View'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteView
      tags: [Definitions]
      summary: Delete a view
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/resources:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listResources
      tags: [Resources]
      summary: List resources
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The resources.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResourceList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/resources/{name}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/name'
    put:
      operationId: putResource
      tags: [Resources]
      summary: Create or replace a resource
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Value'}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Value'}
        '201':
          description: Created.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Value'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getResource
      tags: [Resources]
      summary: Read a resource
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The resource.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Value'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteResource
      tags: [Resources]
      summary: Delete a resource
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Deleted.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/tick:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: tick
      tags: [Time]
      summary: Run ticks
      description: >-
        A failing tick is undone and answers 422; the ticks before it stand.
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TickRequest'}
      responses:
        '200':
          description: The ticks' report.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TickReply'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/clock:
    parameters:
      - $ref: '#/components/parameters/world'
    put:
      operationId: setClock
      tags: [Time]
      summary: Start, stop or retime the clock
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Clock'}
      responses:
        '200':
          description: The summary.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/World'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/eval:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: evalScript
      tags: [Systems]
      summary: Run a Lua chunk once
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EvalRequest'}
      responses:
        '200':
          description: What the chunk returned and printed.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EvalReply'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/log:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: getLog
      tags: [Systems]
      summary: Read the latest lines that scripts printed
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/logAfter'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: The lines, oldest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Log'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/events:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listEvents
      tags: [Events]
      summary: List pending events
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The events, in order of arrival.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: emitEvent
      tags: [Events]
      summary: Send an event to the world's handlers
      description: >-
        It is handled in the next tick, and never streamed. If an input has its name, it may be refused
        with `type_mismatch` or `rate_limited`, or wait for a later tick.
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Emit'}
      responses:
        '202':
          description: Queued.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: dropEvents
      tags: [Events]
      summary: Drop all pending events
      x-role: writer
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: Dropped.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/hash:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: getHash
      tags: [History]
      summary: Hash a world's state
      description: >-
        Covers the tick count, entities, resources, pending events and grids.
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/atSeq'
      responses:
        '200':
          description: The hash.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hash'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/profile:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: getProfile
      tags: [History]
      summary: Count a tick's steps by system and line
      description: >-
        Replays the tick on a copy, and commits nothing. A writer may leave `at` out, to try the next tick.
      x-role: reader
      parameters:
        - {name: at, in: query, description: 'The tick to replay, from 1.', schema: {type: integer, format: int64, minimum: 1}, example: 1}
      responses:
        '200':
          description: The profile.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Profile'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/fork:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: forkWorld
      tags: [History]
      summary: Copy a world, now or at a past tick
      description: >-
        Needs the admin role on both worlds.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ForkRequest'}
      responses:
        '201':
          description: The new world, stopped.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/World'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/rewind:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: rewindWorld
      tags: [History]
      summary: Take a world back to a past tick
      description: >-
        Restores all that an export holds except `seq` and, without `reuseIds`, the next id. The
        later ticks leave history. `seed`, `resources` and `set` count as a write after the tick.
      x-role: admin
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RewindRequest'}
      responses:
        '200':
          description: The world, stopped.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/World'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/diff:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: getDiff
      tags: [History]
      summary: Compare two ticks, or two worlds
      description: >-
        Gives what turns the state at `from` into the state at `to`. With `against`, the first state
        is that world's and the second this one's.
      x-role: reader
      parameters:
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/against'
      responses:
        '200':
          description: The difference.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Diff'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/join:
    parameters:
      - $ref: '#/components/parameters/world'
    post:
      operationId: joinWorld
      tags: [Rooms]
      summary: Get a player's token, and a seat if the world is a pattern
      description: >-
        Where the world has `guests`, a caller with no token becomes a new subject, and one with a guest's token
        keeps its subject. Any other caller needs a player's token for the world or one of its rooms, and gets no
        more views or time than it holds. With no `code` or `new`, a pattern gives the room where the subject
        has a seat, else the fullest open one, else a new one.
      x-role: joiner
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JoinRequest'}
      responses:
        '200':
          description: Where to connect, and with what.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Joined'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/rooms:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listRooms
      tags: [Rooms]
      summary: List a pattern's rooms
      x-role: reader
      responses:
        '200':
          description: The rooms by name, but for those that are closing.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RoomList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/tokens:
    post:
      operationId: mintToken
      tags: [Access]
      summary: Mint a token
      description: >-
        An admin mints only within its own worlds and lifetime.
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TokenRequest'}
      responses:
        '201':
          description: An HS256 JWT.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Token'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/subjects/{subject}/disconnect:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/subject'
    post:
      operationId: disconnectSubject
      tags: [Access]
      summary: Close a subject's sockets on a world and its rooms
      x-role: admin
      responses:
        '204':
          description: Closed, if it had any.
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/bars:
    parameters:
      - $ref: '#/components/parameters/world'
    get:
      operationId: listWorldBars
      tags: [Access]
      summary: List the subjects barred from a world
      x-role: admin
      responses:
        '200':
          description: The subjects.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BarList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/worlds/{world}/bars/{subject}:
    parameters:
      - $ref: '#/components/parameters/world'
      - $ref: '#/components/parameters/subject'
    put:
      operationId: barFromWorld
      tags: [Access]
      summary: Bar a subject from a world
      description: >-
        Closes its sockets and refuses its tokens, across restarts, until it is unbarred.
      x-role: admin
      responses:
        '204':
          description: Barred.
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: unbarFromWorld
      tags: [Access]
      summary: Lift a subject's bar from a world
      x-role: admin
      responses:
        '204':
          description: Lifted, if it was barred.
        default: {$ref: '#/components/responses/Problem'}

  /v1/bars:
    get:
      operationId: listServerBars
      tags: [Access]
      summary: List the subjects barred from the whole server
      x-role: server-admin
      responses:
        '200':
          description: The subjects.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BarList'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/bars/{subject}:
    parameters:
      - $ref: '#/components/parameters/subject'
    put:
      operationId: barFromServer
      tags: [Access]
      summary: Bar a subject from the whole server
      description: >-
        Closes its sockets and refuses its tokens, across restarts, until it is unbarred.
      x-role: server-admin
      responses:
        '204':
          description: Barred.
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: unbarFromServer
      tags: [Access]
      summary: Lift a subject's bar from the whole server
      x-role: server-admin
      responses:
        '204':
          description: Lifted, if it was barred.
        default: {$ref: '#/components/responses/Problem'}

  /healthz:
    get:
      operationId: getHealth
      tags: [Server]
      summary: Check that the process answers
      x-role: none
      security: []
      responses:
        '200':
          description: It does.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        default: {$ref: '#/components/responses/Problem'}

  /readyz:
    get:
      operationId: getReadiness
      tags: [Server]
      summary: Check that the server can commit
      description: >-
        Answers 503 while the store fails or the server shuts down.
      x-role: none
      security: []
      responses:
        '200':
          description: It can.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        default: {$ref: '#/components/responses/Problem'}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Server]
      summary: Read Prometheus metrics
      x-role: server-reader
      responses:
        '200':
          description: The metrics.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}

  /openapi.yaml:
    get:
      operationId: getOpenApi
      tags: [Server]
      summary: Read this document
      x-role: none
      security: []
      responses:
        '200':
          description: This document.
          content:
            application/yaml:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: The admin token, or a minted one. A server on loopback with no admin token needs none.

  parameters:
    world: {name: world, in: path, required: true, schema: {type: string}, example: arena}
    name: {name: name, in: path, required: true, schema: {type: string}, example: move}
    subject: {name: subject, in: path, required: true, schema: {type: string}, example: player-7}
    id: {name: id, in: path, required: true, schema: {type: integer, format: int64}, example: 1}
    query:
      name: query
      in: query
      description: Terms that must all hold, such as `red`, `!dead` and `red|blue`. Empty matches all.
      schema: {type: string}
      example: mov,!dead
    where:
      name: where
      in: query
      description: A read-only Lua expression over `e`. An entity for which it fails does not match.
      schema: {type: string}
      example: e.x < 100
    fields:
      name: fields
      in: query
      description: The top-level fields to show, separated by commas.
      schema: {type: string}
      example: x,y
    limit:
      name: limit
      in: query
      description: The most to return.
      schema: {type: integer, minimum: 1, default: 1000}
    after:
      name: after
      in: query
      description: Start after this id.
      schema: {type: integer, format: int64, minimum: 0}
    logAfter:
      name: after
      in: query
      description: Start after the line with this number. Left out, the latest lines are given.
      schema: {type: integer, format: int64, minimum: 0}
    at:
      name: at
      in: query
      description: Read the state just as this tick ended; 0 is as created. Past retention is 410, the future 404.
      schema: {type: integer, format: int64, minimum: 0}
    atSeq:
      name: atSeq
      in: query
      description: Read the state just after this commit, in place of `at`.
      schema: {type: integer, format: int64, minimum: 0}
    from:
      name: from
      in: query
      description: The earlier tick. Left out, it is now for a diff, and the oldest tick kept for a history.
      schema: {type: integer, format: int64, minimum: 0}
    to:
      name: to
      in: query
      description: The later tick; now if left out.
      schema: {type: integer, format: int64, minimum: 0}
    against:
      name: against
      in: query
      description: Another world to compare with.
      schema: {type: string}
    field:
      name: field
      in: query
      description: One top-level field; all of them if left out.
      schema: {type: string}
      example: hp
    dryRun:
      name: dryRun
      in: query
      description: Commit nothing, and say what would change.
      schema: {type: boolean, default: false}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        The same write sent again with this key gives the first reply and changes nothing. The same
        key on another request is 409. Keys belong to a subject and a world.
      schema: {type: string, minLength: 1, maxLength: 255}

  responses:
    Problem:
      description: The request was refused or failed.
      headers:
        Retry-After:
          description: Seconds to wait, on 429 and 503.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}

  schemas:
    Problem:
      type: object
      required: [status, code, detail]
      properties:
        status: {type: integer}
        code:
          type: string
          enum: [invalid_json, invalid_request, invalid_query, type_mismatch, script_syntax,
                 unauthorized, forbidden, not_found, already_exists, conflict, rejected, history_gone,
                 too_large, script_error, budget_exceeded, rate_limited, unavailable, internal]
        detail: {type: string}
        field: {type: string, description: 'The entity''s field, or the path of the request''s member.'}
        op: {type: integer, description: The index of the failing op in a batch.}
        system: {type: string}
        module: {type: string, description: 'The module that `line` is in, if it is in one.'}
        line: {type: integer, description: 'The line of the script, or of the malformed body or document.'}
        entity: {type: integer, format: int64}
        tick: {type: integer, format: int64}
        traceback: {type: string}
        seq: {type: integer, format: int64, description: 'After a failed tick: the world''s, with the earlier ticks.'}
        logs: {type: array, items: {type: string}, description: 'After a failed tick: of the earlier ticks.'}
        errors: {type: array, items: {type: object, additionalProperties: true}, description: 'After a failed tick: of the earlier ticks.'}
        warnings: {type: array, items: {type: string}, description: 'After a failed tick: of the earlier ticks.'}
        truncated: {type: array, items: {type: string}}
        rows: {type: array, items: {type: object, additionalProperties: true}, description: 'After a failed tick: of the earlier ticks.'}
        stopped: {type: boolean, description: 'After a failed tick: as in a reply of ticks.'}
        results: {type: array, items: {$ref: '#/components/schemas/OpResult'}, description: 'After a failed tick: of the `ops`, if the first tick stands.'}
        diff: {$ref: '#/components/schemas/Diff'}
      example:
        status: 422
        code: script_error
        detail: attempt to perform arithmetic on field 'vx' (a nil value)
        system: move
        line: 2
        entity: 8
        tick: 41

    Value:
      description: Any JSON value. Numbers are 64-bit floats; a null member of an object means absent.
      example: {red: 3, blue: 1}
    Data:
      type: object
      description: Fields by name; `id` and `eid` are reserved.
      additionalProperties: true
      example: {x: 64, 'y': 90}
    Names:
      description: An array of names, or one string of them split at commas and spaces.
      oneOf:
        - {type: string}
        - {type: array, items: {type: string}}
      example: red,mov
    Groups:
      type: array
      description: Labels that do not affect the archetype; each a string or a whole number.
      items: {}
      example: [north, 2]

    Entity:
      type: object
      required: [id, tags, data]
      properties:
        id: {type: integer, format: int64}
        tags: {type: array, items: {type: string}}
        data: {$ref: '#/components/schemas/Data'}
        groups: {$ref: '#/components/schemas/Groups'}
      example: {id: 7, tags: [mov, red], data: {x: 64}}
    EntityPage:
      type: object
      required: [entities, next, tick, seq]
      properties:
        entities: {type: array, items: {$ref: '#/components/schemas/Entity'}}
        next: {type: integer, format: int64, nullable: true}
        tick: {type: integer, format: int64}
        seq: {type: integer, format: int64}
        warnings: {type: array, items: {type: string}, description: 'Tags of the query that look misspelt, and names in `where` that have no value.'}
      example: {entities: [{id: 7, tags: [mov, red], data: {x: 64}}], next: null, tick: 10, seq: 12}
    Spawn:
      type: object
      description: >-
        With `template` or `prototype` the entity starts as a copy of its tags and data; `tags` add
        to it and `data` merges over it.
      properties:
        tags: {$ref: '#/components/schemas/Names'}
        data: {$ref: '#/components/schemas/Data'}
        groups: {$ref: '#/components/schemas/Groups'}
        template: {type: string}
        prototype: {type: integer, format: int64}
      example: {tags: 'red,mov', data: {x: 64, 'y': 90, vx: 1}}
    EntityPatch:
      type: object
      required: [data]
      properties:
        data:
          type: object
          description: A JSON merge patch; null removes a member.
          additionalProperties: true
      example: {data: {x: 3, target: null}}
    Retag:
      type: object
      properties:
        add: {$ref: '#/components/schemas/Names'}
        remove: {$ref: '#/components/schemas/Names'}
      example: {add: hen, remove: chick}
    Count:
      type: object
      required: [count]
      properties:
        count: {type: integer, format: int64}
        warnings: {type: array, items: {type: string}, description: 'Tags of the query that look misspelt, and names in `where` that have no value.'}
      example: {count: 12}
    ArchetypeList:
      type: object
      required: [archetypes]
      properties:
        archetypes: {type: array, items: {$ref: '#/components/schemas/Archetype'}}
      example: {archetypes: [{tags: [mov, red], count: 12}]}
    Archetype:
      type: object
      required: [tags, count]
      properties:
        tags: {type: array, items: {type: string}}
        count: {type: integer, format: int64}

    Batch:
      type: object
      required: [ops]
      properties:
        ops: {type: array, items: {$ref: '#/components/schemas/Op'}}
      example:
        ops:
          - {op: spawn, tags: egg, data: {age: 0}, count: 3}
          - {op: update, query: egg, where: e.age == 0, data: {warm: true}}
    Op:
      type: object
      description: |
        | `op` | Takes | Gives |
        |---|---|---|
        | `spawn` | `tags`, `data`, `groups`, `template`, `prototype`, `count` | `ids` |
        | `update` | a target, `data` | `count` |
        | `tag`, `untag` | a target, `tags` | `count` |
        | `group`, `ungroup` | a target, `groups` | `count` |
        | `delete` | a target | `count` |
        | `enableGroups` | `tag`, `groups` | |
        | `setResource` | `name`, `value` | |
        | `setCells` | `name`, `x`, `y`, `cells` | |
        | `emit` | `name`, `data` | |
        | `expect` | `id`, `where`; fails the batch with 409 unless it holds | |

        A target is `id`, or `query` and `where`.
      required: [op]
      properties:
        op:
          type: string
          enum: [spawn, update, tag, untag, group, ungroup, delete, enableGroups, setResource, setCells, emit, expect]
        id: {type: integer, format: int64}
        query: {type: string}
        where: {type: string}
        tags: {$ref: '#/components/schemas/Names'}
        data: {$ref: '#/components/schemas/Value'}
        groups: {$ref: '#/components/schemas/Groups'}
        template: {type: string}
        prototype: {type: integer, format: int64}
        count: {type: integer, format: int64, minimum: 0}
        tag: {type: string}
        name: {type: string}
        value: {$ref: '#/components/schemas/Value'}
        x: {type: integer, minimum: 0}
        'y': {type: integer, minimum: 0}
        cells: {$ref: '#/components/schemas/Cells'}
    BatchReply:
      type: object
      required: [results, seq]
      properties:
        results: {type: array, items: {$ref: '#/components/schemas/OpResult'}}
        seq: {type: integer, format: int64}
        warnings: {type: array, items: {type: string}, description: Names in a `where` that have no value.}
        diff: {$ref: '#/components/schemas/Diff'}
        events: {$ref: '#/components/schemas/RaisedEvents'}
      example: {results: [{ids: [1, 2, 3]}, {count: 3}], seq: 1}
    OpResult:
      type: object
      properties:
        ids: {type: array, items: {type: integer, format: int64}}
        count: {type: integer, format: int64}
    Committed:
      type: object
      required: [seq]
      properties:
        seq: {type: integer, format: int64}
      example: {seq: 13}

    World:
      type: object
      description: >-
        While `running` is true and `lastError` has the code `unavailable`, the clock is held back: the server had
        no memory for its latest tick. It tries again by itself.
      required: [name, tick, seq, entityCount, running, hz, lastError]
      properties:
        name: {type: string}
        tick: {type: integer, format: int64}
        seq: {type: integer, format: int64, description: Rises by one with each committed write or tick.}
        entityCount: {type: integer, format: int64}
        running: {type: boolean}
        hz: {type: number, format: double}
        lastError: {$ref: '#/components/schemas/LastError'}
        oldestTick: {type: integer, format: int64, description: The oldest tick that `at` can read.}
        rules: {type: integer, format: int32, description: The number of the rules that its scripts run under.}
        position: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}, description: 'Only on creation: what looks like a mistake in its scripts and views.'}
        node: {type: string, description: 'In a cluster, the HTTP address of the world''s owner.'}
        pattern: {type: string, description: 'For a room, the world that it was made from.'}
      example: {name: arena, tick: 10, seq: 12, entityCount: 3, running: false, hz: 60,
                lastError: null, oldestTick: 0, rules: 2, position: [x, 'y']}
    LastError:
      type: object
      nullable: true
      description: The members of a problem, or null.
      required: [code, detail]
      properties:
        status: {type: integer}
        code: {type: string}
        detail: {type: string}
        field: {type: string}
        system: {type: string}
        module: {type: string}
        line: {type: integer}
        entity: {type: integer, format: int64}
        tick: {type: integer, format: int64}
        traceback: {type: string}
    WorldList:
      type: object
      required: [worlds]
      properties:
        worlds: {type: array, items: {$ref: '#/components/schemas/World'}}
      example: {worlds: []}
    WorldDocument:
      type: object
      description: >-
        A whole world. An export has further members, which carry the tick count, the next id, pending
        events, the startup systems and migrations already run, and what observers have yet to see; pass them on unchanged.
      additionalProperties: true
      properties:
        name: {type: string}
        rules:
          type: integer
          format: int32
          minimum: 1
          description: >-
            In an export, the rules that the world ran under. A new or imported world gets the
            server's newest, and a number above that is refused.
        seed:
          type: integer
          format: int64
          description: 0 by default. Past ±2^53, a seed is given and exported as a string of its digits.
        hz: {type: number, format: double, description: 60 by default.}
        stages: {type: array, items: {type: string}, description: '`pre`, `update` and `post` by default.'}
        position: {type: array, items: {type: string}, description: Two or three fields; `x` and `y` by default.}
        wrap:
          type: array
          description: 'The size of each axis of a torus, as a number or `{"resource": "p.size"}`; 0 leaves that axis open.'
          items: {}
        limits:
          type: object
          description: The world's budgets, up to the server's maxima.
          additionalProperties: {type: integer, format: int64}
        history: {$ref: '#/components/schemas/Retention'}
        durable: {type: boolean, description: True by default. False keeps a scratch world off the disk.}
        onError: {type: string, enum: [fail, skip, skipEntity], description: 'For systems that state none; `fail` by default.'}
        graceSeconds: {type: number, format: double, minimum: 0, maximum: 3600, description: How long a player may be away before `player.left` is raised; 0 by default.}
        lookBack: {$ref: '#/components/schemas/LookBack'}
        guests: {$ref: '#/components/schemas/Guests'}
        rooms: {$ref: '#/components/schemas/RoomSettings'}
        accepts:
          type: array
          maxItems: 256
          items: {type: string}
          description: The worlds and patterns whose scripts may reach this world.
        components: {type: object, additionalProperties: {$ref: '#/components/schemas/Component'}}
        templates: {type: object, additionalProperties: {$ref: '#/components/schemas/Template'}}
        modules: {type: object, additionalProperties: {$ref: '#/components/schemas/Module'}}
        views: {type: object, additionalProperties: {$ref: '#/components/schemas/View'}}
        grids: {type: object, additionalProperties: {$ref: '#/components/schemas/Grid'}}
        inputs: {type: object, additionalProperties: {$ref: '#/components/schemas/Input'}}
        resources: {type: object, additionalProperties: true}
        systems: {type: array, items: {$ref: '#/components/schemas/SystemDefinition'}}
        entities: {type: array, items: {$ref: '#/components/schemas/DocumentEntity'}}
      example:
        name: arena
        guests: {views: [play]}
        views: {play: {query: mov, fields: [x, 'y']}}
        systems:
          - {name: move, query: mov, script: 'function(e, dt) e.x = e.x + e.vx * dt end'}
        entities:
          - {tags: mov, data: {x: 0, 'y': 0, vx: 2}, count: 3}
    Guests:
      type: object
      description: Lets anybody join, to these views.
      required: [views]
      properties:
        views: {type: array, minItems: 1, maxItems: 16, items: {type: string}}
    RoomSettings:
      type: object
      description: Makes the world a pattern, so that joining it seats the caller in a room.
      required: [maxPlayers]
      properties:
        maxPlayers: {type: integer, minimum: 1, maximum: 1000}
        idleSeconds:
          type: number
          format: double
          minimum: 0
          maximum: 2592000
          description: How long a room lasts with no seat taken; 60 by default.
    JoinRequest:
      type: object
      properties:
        code: {type: string, description: 'Leads to that room: 404 if there is none, 409 if it is full or locked.'}
        new: {type: boolean, description: Makes a room that only its code reaches.}
      example: {}
    Joined:
      type: object
      required: [world, subject, token, expiresAt]
      properties:
        world: {type: string, description: 'The room, or the world itself if it is no pattern.'}
        subject: {type: string}
        token: {type: string, description: A player's token for that world alone.}
        expiresAt: {type: integer, format: int64, description: In seconds since 1970.}
        code: {type: string, description: What leads others to the room.}
      example:
        world: arena.5c1k0h3vq8e2mb0t4n7r
        subject: guest-8f14e45fceea167a5a36dedd4bea2543
        token: eyJhbGciOiJIUzI1NiJ9.e30.signature
        expiresAt: 1798761600
        code: 7q2m0v9d4ks1e8hb
    RoomRefusal:
      type: object
      required: [world, error]
      properties:
        world: {type: string}
        error: {$ref: '#/components/schemas/Problem'}
    RoomList:
      type: object
      required: [rooms]
      properties:
        rooms: {type: array, items: {$ref: '#/components/schemas/Room'}}
      example: {rooms: [{world: arena.5c1k0h3vq8e2mb0t4n7r, players: 3, locked: false}]}
    Room:
      type: object
      required: [world, players, locked]
      properties:
        world: {type: string}
        players: {type: integer, format: int32, description: The seats that are taken.}
        locked: {type: boolean}
    LookBack:
      type: object
      description: Which fields `world.past` gives, and for how many of the latest ticks.
      required: [ticks, fields]
      properties:
        ticks: {type: integer, format: int32, minimum: 1, maximum: 256}
        fields:
          type: array
          minItems: 1
          maxItems: 64
          items: {type: string}
    Retention:
      type: object
      properties:
        ticks: {type: integer, format: int64, minimum: 0, description: How many past ticks stay readable.}
    DocumentEntity:
      type: object
      properties:
        id: {type: integer, format: int64, minimum: 1}
        count: {type: integer, format: int64, minimum: 0}
        tags: {$ref: '#/components/schemas/Names'}
        data: {$ref: '#/components/schemas/Data'}
        groups: {$ref: '#/components/schemas/Groups'}
        template: {type: string}
        prototype: {type: integer, format: int64}
    Applied:
      type: object
      required: [world, created, added, changed, removed]
      properties:
        world: {$ref: '#/components/schemas/World'}
        created: {type: boolean}
        added: {type: array, items: {type: string}}
        changed: {type: array, items: {type: string}}
        removed: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}, description: What looks like a mistake in its scripts and views.}
        roomsUpdated: {type: integer, format: int32, description: 'With `rooms`, how many took the document.'}
        refused: {type: array, items: {$ref: '#/components/schemas/RoomRefusal'}}
      example:
        world: {name: arena, tick: 10, seq: 13, entityCount: 3, running: true, hz: 60, lastError: null}
        created: false
        added: [modules/ai]
        changed: [systems/move]
        removed: []

    SystemDefinition:
      type: object
      properties:
        name: {type: string, description: Needed in a world document.}
        script: {type: string, description: 'A Lua chunk that returns a function, or just the function.'}
        native: {type: string, description: 'A Java system from a plugin, in place of `script`.'}
        query: {type: string, description: 'Calls `f(e, dt)` for each match. Without it, `f(dt)` runs once.'}
        combine: {type: integer, minimum: 2, maximum: 4, description: Calls `f` for each combination of this many matches.}
        against: {type: string, description: 'Calls `f(a, b, dt)` for each match and each `b` of this query.'}
        within: {description: 'Only pairs at most this far apart: a number, or `{"resource": "p.radius"}`, which is read at each run.'}
        order: {type: string, enum: [id, random], description: 'For `query` alone, how the matches are visited; `id` by default.'}
        'on': {$ref: '#/components/schemas/Names'}
        grid: {type: string, description: 'Calls `f(x, y, value, dt)` for each cell of this grid, and stores what it returns.'}
        when:
          type: string
          enum: [entered, left, changed]
          description: >-
            With `query`, calls `f(e, dt)` only for the entities that began or ceased to match since its last run
            ended, or that match still and differ in one of `fields`, which are names or paths.
        fields: {$ref: '#/components/schemas/Names'}
        stage: {type: string, description: 'One of the world''s stages, `startup` or `manual`; `update` by default.'}
        before: {$ref: '#/components/schemas/Names'}
        after: {$ref: '#/components/schemas/Names'}
        every: {type: integer, format: int64, minimum: 1, description: Runs on ticks divisible by this.}
        enabled: {type: boolean}
        onError: {type: string, enum: [fail, skip, skipEntity], description: 'What an error undoes: the tick, the system''s run, or one call. The world''s by default.'}
      example: {query: mov, script: 'function(e, dt) e.x = e.x + e.vx * dt end'}
    SystemStatus:
      description: A system and how it runs. It can be sent back in a PUT, which ignores all but the definition.
      allOf:
        - $ref: '#/components/schemas/SystemDefinition'
        - type: object
          required: [warnings]
          properties:
            tier: {type: string, enum: [kernel, general, native]}
            tierLine: {type: integer, description: The line that keeps it from the kernel tier.}
            tierReason: {type: string, description: Why it does not run in the kernel tier.}
            specialized: {type: boolean, description: Whether its latest run was done by specialized code. Absent until it has run.}
            warnings: {type: array, items: {type: string}}
            lastError: {$ref: '#/components/schemas/LastError'}
            meanMillis: {type: number, format: double, description: The mean time of a run since it was loaded.}
            maxMillis: {type: number, format: double, description: 'The time of its slowest run since it was loaded, even one that failed.'}
            slowestTick: {type: integer, format: int64, description: The tick of that run.}
            steps: {type: integer, format: int64, description: The steps of its latest run that was kept.}
            tick: {type: integer, format: int64, description: In a dry run.}
            seq: {type: integer, format: int64, description: In a dry run.}
            logs: {type: array, items: {type: string}, description: In a dry run.}
            errors: {type: array, items: {$ref: '#/components/schemas/Problem'}, description: In a dry run.}
            diff: {$ref: '#/components/schemas/Diff'}
            events: {$ref: '#/components/schemas/RaisedEvents'}
      example: {name: move, query: mov, script: 'function(e, dt) e.x = e.x + e.vx * dt end',
                stage: update, enabled: true, tier: kernel, warnings: [], lastError: null, meanMillis: 0.12}
    SystemList:
      type: object
      required: [systems]
      properties:
        systems: {type: array, items: {$ref: '#/components/schemas/SystemStatus'}}
      example: {systems: []}
    Schedule:
      type: object
      required: [stages]
      properties:
        stages: {type: array, items: {$ref: '#/components/schemas/Stage'}}
      example:
        stages:
          - name: update
            groups:
              - systems: [{name: move}, {name: age}]
              - systems: [{name: bounce, reason: 'reads x, which move writes'}]
    Stage:
      type: object
      required: [name, groups]
      properties:
        name: {type: string}
        groups: {type: array, items: {$ref: '#/components/schemas/SystemGroup'}}
    SystemGroup:
      type: object
      description: Systems that may run at the same time.
      required: [systems]
      properties:
        systems: {type: array, items: {$ref: '#/components/schemas/ScheduledSystem'}}
    ScheduledSystem:
      type: object
      required: [name]
      properties:
        name: {type: string}
        reason: {type: string, description: Why it cannot join the group before.}

    Component:
      type: object
      description: A tag that carries typed data in the field of the same name. Give `type` or `fields`.
      properties:
        type:
          type: string
          enum: [bool, byte, word, dword, int, int64, float, double, string, array, any, tag, entity, entities]
          description: '`entity` holds the id of a live entity, and `entities` an array of distinct ones.'
        fields: {type: object, additionalProperties: {type: string}, description: The type of each member.}
        default: {$ref: '#/components/schemas/Value'}
        init: {type: string, description: A Lua function that builds the value from what the caller gave.}
        migrate:
          type: string
          description: >-
            A Lua function from each old value to the new, without `world`. It runs in the same commit, if `type` or
            `fields` differ from the live ones and it is not the text that ran last.
        onDelete:
          type: string
          enum: [clear, cascade]
          description: >-
            For `entity` and `entities`, what deleting the target does. `clear`, the default, removes the field or that
            element. `cascade`, for `entity` only, deletes the holder too.
        warnings: {type: array, items: {type: string}, readOnly: true, description: Only in the reply to `PUT`.}
      example: {fields: {x: float, 'y': float}}
    ComponentList:
      type: object
      required: [components]
      properties:
        components: {type: object, additionalProperties: {$ref: '#/components/schemas/Component'}}
      example: {components: {level: {type: byte}}}
    Template:
      type: object
      properties:
        tags: {$ref: '#/components/schemas/Names'}
        data: {$ref: '#/components/schemas/Data'}
      example: {tags: [enemy], data: {hp: 9, bag: []}}
    TemplateList:
      type: object
      required: [templates]
      properties:
        templates: {type: object, additionalProperties: {$ref: '#/components/schemas/Template'}}
      example: {templates: {orc: {tags: [enemy], data: {hp: 9}}}}
    Input:
      type: object
      description: An event that clients send, and what it must be like to reach the world.
      properties:
        fields:
          type: object
          description: >-
            The members of its data; without this, any data will do. Each is a component's type, or
            `{type, min, max, maxLength, default}`, and is required unless it has a `default`.
          additionalProperties: {}
        maxHz: {type: number, format: double, description: 'How many one sender may send a second, with a second''s burst.'}
        perTick: {type: integer, minimum: 1, maximum: 1000, description: How many of one sender's a tick handles. Up to a second's worth wait.}
      example: {fields: {dx: {type: double, min: -1, max: 1}, 'n': int}, maxHz: 30, perTick: 1}
    InputList:
      type: object
      required: [inputs]
      properties:
        inputs: {type: object, additionalProperties: {$ref: '#/components/schemas/Input'}}
      example: {inputs: {move: {fields: {dx: double}}}}
    Grid:
      type: object
      properties:
        size:
          type: array
          description: 'The width and the height, each a whole number or `{"resource": "p.size"}`. Needed unless `cells` is given.'
          minItems: 2
          maxItems: 2
          items: {}
        type: {type: string, enum: [bool, byte, word, dword, int, int64, float, double], description: '`double` by default.'}
        default: {description: What a cell holds at first; 0 or false by default.}
        wrap: {type: boolean, description: Whether opposite edges meet.}
        cells: {$ref: '#/components/schemas/Cells'}
      example: {size: [4, 3], type: byte}
    GridList:
      type: object
      required: [grids]
      properties:
        grids: {type: object, additionalProperties: {$ref: '#/components/schemas/Grid'}}
      example: {grids: {walls: {size: [4, 3], type: byte, default: 0, wrap: false}}}
    Cells:
      type: array
      description: Equally long rows, of numbers or of booleans.
      items: {type: array, items: {}}
    Rectangle:
      type: object
      required: [cells]
      properties:
        x: {type: integer, minimum: 0}
        'y': {type: integer, minimum: 0}
        cells: {$ref: '#/components/schemas/Cells'}
      example: {x: 1, 'y': 0, cells: [[1, 1], [0, 1]]}
    Module:
      type: object
      required: [script]
      properties:
        script: {type: string}
        warnings: {type: array, items: {type: string}, readOnly: true, description: Only in the reply to `PUT`.}
      example: {script: 'return {speed = 2}'}
    ModuleList:
      type: object
      required: [modules]
      properties:
        modules: {type: object, additionalProperties: {$ref: '#/components/schemas/Module'}}
      example: {modules: {tuning: {script: 'return {speed = 2}'}}}
    View:
      type: object
      description: What a player may see and send. It shows only what it lists.
      properties:
        query: {type: string}
        where: {type: string, description: 'Also sees `player`, the token''s subject, and `viewer`.'}
        fields: {$ref: '#/components/schemas/Names'}
        tags: {$ref: '#/components/schemas/Names'}
        near: {$ref: '#/components/schemas/Near'}
        resources: {$ref: '#/components/schemas/Names'}
        grids: {$ref: '#/components/schemas/Names'}
        events: {$ref: '#/components/schemas/Names'}
        sends: {$ref: '#/components/schemas/Names'}
        viewer: {$ref: '#/components/schemas/Viewer'}
        private: {$ref: '#/components/schemas/PrivateEntities'}
        precision:
          type: object
          description: By field or path, a step above 0. Numbers there are sent rounded to a multiple of it.
          additionalProperties: {type: number, format: double}
        skipEmpty: {type: boolean, description: Leaves out empty deltas.}
        warnings: {type: array, items: {type: string}, readOnly: true, description: Only in the reply to `PUT`.}
      example:
        query: avatar
        fields: [x, 'y']
        sends: [move]
        near: {query: avatar, where: e.owner == player, radius: 10}
    Viewer:
      type: object
      description: The player's own entity is the match with the lowest id. With none, a `where` that names `viewer` is false.
      properties:
        query: {type: string}
        where: {type: string}
    PrivateEntities:
      type: object
      description: The matches of the view's `query` for which this `where` holds are always shown, with these further fields, and not rounded.
      required: [where]
      properties:
        where: {type: string}
        fields: {$ref: '#/components/schemas/Names'}
    Near:
      type: object
      description: An area around a `point`, an `entity`, or every match of `query` and `where`.
      required: [radius]
      properties:
        point: {type: array, items: {type: number, format: double}}
        entity: {type: integer, format: int64}
        query: {type: string}
        where: {type: string}
        radius: {type: number, format: double, minimum: 0}
        sight: {type: string, description: 'A grid, whose closed cells hide what is in or behind them.'}
    ViewList:
      type: object
      required: [views]
      properties:
        views: {type: object, additionalProperties: {$ref: '#/components/schemas/View'}}
      example: {views: {spectate: {query: '', fields: [x, 'y']}}}
    ResourceList:
      type: object
      required: [resources]
      properties:
        resources: {type: object, additionalProperties: true}
      example: {resources: {score: 3}}

    TickRequest:
      type: object
      properties:
        count: {type: integer, format: int64, minimum: 0, description: 1 by default.}
        dt: {type: number, format: double, description: Seconds a tick; 1 / `hz` by default.}
        ops:
          type: array
          description: A batch that commits with the first tick or not at all. `count` cannot be 0.
          items: {$ref: '#/components/schemas/Op'}
        collect: {$ref: '#/components/schemas/Names'}
      example: {count: 10, collect: [score]}
    RunRequest:
      type: object
      properties:
        dt: {type: number, format: double}
      example: {dt: 0.5}
    TickReply:
      type: object
      required: [tick, seq, logs, errors, warnings]
      properties:
        tick: {type: integer, format: int64}
        seq: {type: integer, format: int64}
        logs: {type: array, items: {type: string}}
        errors:
          type: array
          description: Failures that undid only a system's run or one call.
          items: {$ref: '#/components/schemas/Problem'}
        warnings: {type: array, items: {type: string}}
        truncated:
          type: array
          description: Which of `logs`, `errors` and `warnings` were cut at their limit.
          items: {type: string}
        rows:
          type: array
          description: For each tick, `tick` and the values at the paths in `collect`, such as `census.sick`.
          items: {type: object, additionalProperties: true}
        stopped: {type: boolean, description: 'Of ticks: whether a script called `world.stop()`, which ended them.'}
        results:
          type: array
          description: 'Of ticks: one for each of their `ops`.'
          items: {$ref: '#/components/schemas/OpResult'}
        diff: {$ref: '#/components/schemas/Diff'}
        events: {$ref: '#/components/schemas/RaisedEvents'}
      example: {tick: 2, seq: 5, logs: [], errors: [], warnings: [], rows: [{tick: 1, score: 0}, {tick: 2, score: 3}]}
    Clock:
      type: object
      properties:
        running: {type: boolean}
        hz: {type: number, format: double}
      example: {running: true, hz: 20}
    EvalRequest:
      type: object
      required: [script]
      properties:
        script: {type: string}
        args: {type: array, items: {$ref: '#/components/schemas/Value'}, description: The chunk's `...`.}
      example: {script: 'return world.count(...)', args: [mov]}
    EvalReply:
      type: object
      required: [logs, seq]
      properties:
        result: {$ref: '#/components/schemas/Value'}
        tick: {type: integer, format: int64}
        errors: {type: array, items: {$ref: '#/components/schemas/Problem'}}
        logs: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        truncated: {type: array, items: {type: string}}
        seq: {type: integer, format: int64}
        diff: {$ref: '#/components/schemas/Diff'}
        events: {$ref: '#/components/schemas/RaisedEvents'}
      example: {result: 3, logs: [], seq: 6}
    Log:
      type: object
      required: [lines]
      properties:
        lines: {type: array, items: {$ref: '#/components/schemas/LogLine'}}
      example: {lines: [{number: 1, tick: 4, system: hatch, text: a chick}]}
    LogLine:
      type: object
      required: [number, tick, text]
      properties:
        number: {type: integer, format: int64, description: Counts up from the time the world was loaded.}
        tick: {type: integer, format: int64}
        system: {type: string}
        text: {type: string}

    Emit:
      type: object
      required: [name]
      properties:
        name: {type: string}
        data: {$ref: '#/components/schemas/Value'}
        sender: {type: string, description: 'The subject that it comes from, in place of the caller. Only an admin may give it.'}
      example: {name: jump, data: {height: 2}}
    EventList:
      type: object
      required: [events]
      properties:
        events: {type: array, items: {$ref: '#/components/schemas/Event'}}
      example: {events: [{id: 1, tick: 10, name: jump, data: {height: 2}, sender: player-7}]}
    RaisedEvents:
      type: array
      description: In a dry run, the new events that it would leave pending. Absent if there are none.
      items: {$ref: '#/components/schemas/Event'}
    Event:
      type: object
      required: [id, tick, name]
      properties:
        id: {type: integer, format: int64}
        tick: {type: integer, format: int64, description: When it happens; it is handled in the tick after.}
        name: {type: string}
        data: {$ref: '#/components/schemas/Value'}
        sender: {type: string, description: The subject that sent it.}
        world: {type: string, description: The world whose script sent it.}
        call: {type: boolean, description: 'True if it was sent by the stream''s `call`, and absent otherwise.'}
        to: {type: array, items: {type: string}, description: The only players that it reaches.}
        about: {type: integer, format: int64, description: It reaches only players who can see this entity.}

    Hash:
      type: object
      required: [hash, tick]
      properties:
        hash: {type: string}
        tick: {type: integer, format: int64}
      example: {hash: 9f2c41d07be3a655, tick: 10}
    Profile:
      type: object
      required: [tick, systems]
      properties:
        tick: {type: integer, format: int64}
        systems: {type: array, description: 'Those that ran, in run order.', items: {$ref: '#/components/schemas/SystemCost'}}
        error: {$ref: '#/components/schemas/Problem'}
      example: {tick: 1, systems: [{name: move, steps: 14, millis: 0.02, lines: [{module: null, line: 1, steps: 14}]}]}
    SystemCost:
      type: object
      required: [name, steps, millis, lines]
      properties:
        name: {type: string}
        steps: {type: integer, format: int64, description: The sum of its lines' steps.}
        millis: {type: number, format: double, description: 'Its time on the copy, in its usual tier.'}
        lines: {type: array, items: {$ref: '#/components/schemas/LineCost'}}
    LineCost:
      type: object
      required: [line, steps]
      properties:
        module: {type: string, nullable: true, description: Null for the system's own script.}
        line: {type: integer}
        steps: {type: integer, format: int64}
    ForkRequest:
      type: object
      required: [name]
      properties:
        name: {type: string}
        at: {type: integer, format: int64, minimum: 0}
        atSeq: {type: integer, format: int64, minimum: 0}
        seed:
          type: integer
          format: int64
          description: The world's own by default. Past ±2^53, give a string of its digits.
        resources: {type: object, additionalProperties: true, description: Set in the copy.}
        set: {$ref: '#/components/schemas/ValuesByPath'}
      example: {name: what-if, at: 0, resources: {contacts: 2}}
    RewindRequest:
      type: object
      required: [to]
      properties:
        to: {type: integer, format: int64, minimum: 0}
        reuseIds:
          type: boolean
          description: Restores the next id too, so that the same requests repeat the run exactly.
        seed:
          type: integer
          format: int64
          description: The world's own by default. Past ±2^53, give a string of its digits.
        resources: {type: object, additionalProperties: true, description: Set once the world is back.}
        set: {$ref: '#/components/schemas/ValuesByPath'}
      example: {to: 0}
    ValuesByPath:
      type: object
      description: >-
        New values inside the resources, set after `resources`. A path that does not exist is
        refused. Sizes that come from resources are read again, and a resized grid starts from its
        default.
      additionalProperties: true
      example: {p.density: 0.6}
    Diff:
      type: object
      required: [entered, changed, left, resources]
      properties:
        entered: {type: array, items: {$ref: '#/components/schemas/Entity'}}
        changed: {type: array, items: {$ref: '#/components/schemas/EntityChange'}}
        left: {type: array, items: {type: integer, format: int64}}
        resources: {type: object, additionalProperties: true, description: Those that differ; null if removed.}
        grids:
          type: object
          description: For each grid that differs, rectangles that cover the difference; none if it was removed.
          additionalProperties: {type: array, items: {$ref: '#/components/schemas/Rectangle'}}
      example: {entered: [], changed: [{id: 1, set: {x: 4}}], left: [2], resources: {}}
    EntityChange:
      type: object
      required: [id]
      properties:
        id: {type: integer, format: int64}
        tags: {type: array, items: {type: string}, description: The full new list.}
        groups: {$ref: '#/components/schemas/Groups'}
        set: {$ref: '#/components/schemas/Data'}
        unset: {type: array, items: {type: string}}
    EntityHistory:
      type: object
      required: [changes]
      properties:
        changes: {type: array, items: {$ref: '#/components/schemas/FieldChange'}}
        truncated: {type: array, items: {type: string}, description: Names `changes` if they were cut at their limit.}
      example: {changes: [{tick: 2, by: 'system:poison', field: hp, old: 10, new: 7}]}
    FieldChange:
      type: object
      required: [tick, by, field]
      properties:
        tick: {type: integer, format: int64}
        by: {type: string, description: '`system:NAME` or `client:SUBJECT`.'}
        field: {type: string}
        old: {$ref: '#/components/schemas/Value'}
        new: {$ref: '#/components/schemas/Value'}

    TokenRequest:
      type: object
      required: [subject, role, worlds]
      properties:
        subject: {type: string}
        role: {type: string, enum: [admin, writer, reader, player]}
        worlds: {type: array, items: {type: string}, description: 'Names, or `"*"` for all.'}
        views: {type: array, items: {type: string}, description: The views that a player may use.}
        ttlSeconds: {type: integer, format: int64, minimum: 1, description: 'A day by default, or what is left of the minter''s own time.'}
      example: {subject: player-7, role: player, worlds: [arena], views: [play], ttlSeconds: 3600}
    Token:
      type: object
      required: [token, expiresAt]
      properties:
        token: {type: string}
        expiresAt: {type: integer, format: int64, description: Seconds since 1970.}
      example: {token: eyJhbGciOiJIUzI1NiJ9.e30.c2lnbmF0dXJl, expiresAt: 1798761600}
    BarList:
      type: object
      required: [subjects]
      properties:
        subjects: {type: array, items: {type: string}}
      example: {subjects: [player-7]}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string}
      example: {status: ok}
