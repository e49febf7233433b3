asyncapi: 3.0.0
info:
  title: Hatchery stream
  version: 0.2.0
  description: >-
    A WebSocket to one world. It carries subscriptions, each a snapshot and then deltas, and
    pipelined writes. Clients must ignore members and message types that they do not know.
    docs/stream.md explains the rules.
  license:
    name: Apache-2.0
defaultContentType: application/json

servers:
  local:
    host: localhost:8420
    protocol: ws
    description: >-
      Messages are JSON text frames. With the subprotocol `hatchery.cbor` the server sends the same
      messages as CBOR in binary frames, and with `hatchery.packed` in the smaller binary form of
      docs/packed.md. It reads JSON and CBOR on any socket.
    security:
      - $ref: '#/components/securitySchemes/bearer'
      - $ref: '#/components/securitySchemes/tokenParameter'

channels:
  stream:
    address: /v1/worlds/{world}/stream
    description: |
      Any member of `subscribe` in the URL opens the subscription `default` at once. There, lists
      are separated by commas and `near` and `precision` are JSON.

      | Close code | Meaning |
      |---|---|
      | 1001, 1012 | The server is stopping, or the world is restarting or moving. Reconnect with the cursor. |
      | 1009 | A message was over the size limit. |
      | 4001 | The token has expired. |
      | 4003 | An admin has disconnected or barred the subject. |
      | 4004 | The world was deleted. All that it committed is sent first. |
      | 4005 | The player has given up its seat in this room for another. |
      | 4008 | The reader is too far behind for its deltas to be merged. |
    parameters:
      world:
        description: The world's name.
    messages:
      subscribe: {$ref: '#/components/messages/subscribe'}
      unsubscribe: {$ref: '#/components/messages/unsubscribe'}
      batch: {$ref: '#/components/messages/batch'}
      emit: {$ref: '#/components/messages/emit'}
      call: {$ref: '#/components/messages/call'}
      tick: {$ref: '#/components/messages/tick'}
      snapshot: {$ref: '#/components/messages/snapshot'}
      delta: {$ref: '#/components/messages/delta'}
      clock: {$ref: '#/components/messages/clock'}
      unsubscribed: {$ref: '#/components/messages/unsubscribed'}
      result: {$ref: '#/components/messages/result'}
      error: {$ref: '#/components/messages/error'}

operations:
  receiveFromClient:
    action: receive
    summary: What the server takes. It answers all but calls in the order of arrival.
    channel: {$ref: '#/channels/stream'}
    messages:
      - $ref: '#/channels/stream/messages/subscribe'
      - $ref: '#/channels/stream/messages/unsubscribe'
      - $ref: '#/channels/stream/messages/batch'
      - $ref: '#/channels/stream/messages/emit'
      - $ref: '#/channels/stream/messages/call'
      - $ref: '#/channels/stream/messages/tick'
  sendToClient:
    action: send
    summary: What the server sends.
    channel: {$ref: '#/channels/stream'}
    messages:
      - $ref: '#/channels/stream/messages/snapshot'
      - $ref: '#/channels/stream/messages/delta'
      - $ref: '#/channels/stream/messages/clock'
      - $ref: '#/channels/stream/messages/unsubscribed'
      - $ref: '#/channels/stream/messages/result'
      - $ref: '#/channels/stream/messages/error'

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    tokenParameter: {type: httpApiKey, in: query, name: token}

  messages:
    subscribe:
      summary: Opens a subscription, or replaces the one with the same `sub`.
      description: A player may give only `sub`, `view`, `maxHz`, `skipEmpty`, `cursor` and `ack`.
      x-role: player
      payload:
        type: object
        additionalProperties: false
        required: [type]
        properties:
          type: {const: subscribe}
          sub: {$ref: '#/components/schemas/Sub'}
          query: {type: string}
          where: {type: string, description: A Lua expression over `e`.}
          fields: {$ref: '#/components/schemas/Names'}
          near: {$ref: '#/components/schemas/Near'}
          resources: {$ref: '#/components/schemas/Names'}
          grids: {$ref: '#/components/schemas/Names'}
          precision:
            type: object
            description: By field or path, a step. Numbers there are sent rounded to a multiple of it, and only when that changes.
            additionalProperties: {type: number, exclusiveMinimum: 0}
          view: {type: string, description: 'In place of `query`, `where`, `fields`, `near`, `resources`, `grids` and `precision`.'}
          player: {type: string, description: 'With `view`, the subject to show it for, in place of the token''s. Events are not narrowed by it.'}
          skipEmpty: {type: boolean, description: 'Leaves out empty deltas. By default as the view says, or else false.'}
          maxHz: {type: number, exclusiveMinimum: 0, description: At most this many deltas a second.}
          cursor: {type: string, description: Asks for a delta from there in place of a snapshot.}
          ack: {type: boolean, description: Asks for `ack` in snapshots and deltas.}
      examples:
        - payload: {type: subscribe, sub: a, query: mov, fields: [x, 'y'], near: {entity: 7, radius: 50}}
    unsubscribe:
      summary: Ends a subscription, if there is one.
      x-role: player
      payload:
        type: object
        additionalProperties: false
        required: [type]
        properties:
          type: {const: unsubscribe}
          sub: {$ref: '#/components/schemas/Sub'}
      examples:
        - payload: {type: unsubscribe, sub: a}
    batch:
      summary: Applies all of the operations or none.
      x-role: writer
      payload:
        type: object
        additionalProperties: false
        required: [type, ops]
        properties:
          type: {const: batch}
          ref: {$ref: '#/components/schemas/Ref'}
          ops:
            type: array
            description: As the `Op` schema of openapi.yaml.
            items: {type: object, required: [op]}
      examples:
        - payload: {type: batch, ref: 1, ops: [{op: spawn, tags: mov, data: {x: 0, 'y': 0}}]}
    emit:
      summary: Queues an event for the next tick. A player may send those that its views list.
      x-role: player
      payload:
        type: object
        additionalProperties: false
        required: [type, name]
        properties:
          type: {const: emit}
          ref: {$ref: '#/components/schemas/Ref'}
          name: {type: string}
          data: {description: Any JSON value.}
      examples:
        - payload: {type: emit, ref: 2, name: move, data: {dx: 1}}
    call:
      summary: An `emit` that is answered after the tick that handled it, and holds up no other message.
      description: >-
        The answer is a `result` with `value`, or an `error`: `rejected` after `world.reject`, `conflict`
        if it was dropped or rewound, and for a player `script_error` after any other failure.
      x-role: player
      payload:
        type: object
        additionalProperties: false
        required: [type, name]
        properties:
          type: {const: call}
          ref: {$ref: '#/components/schemas/Ref'}
          name: {type: string}
          data: {description: Any JSON value.}
      examples:
        - payload: {type: call, ref: 4, name: move, data: {dx: 1}}
    tick:
      summary: Runs ticks.
      x-role: writer
      payload:
        type: object
        additionalProperties: false
        required: [type]
        properties:
          type: {const: tick}
          ref: {$ref: '#/components/schemas/Ref'}
          count: {type: integer, minimum: 0, default: 1}
          dt: {type: number, minimum: 0}
          ops:
            type: array
            description: A batch that commits with the first tick or not at all.
            items: {type: object, required: [op]}
          collect: {$ref: '#/components/schemas/Names'}
      examples:
        - payload: {type: tick, ref: 3, count: 10}

    snapshot:
      summary: Replaces what the client holds. A large one comes in parts, all of one instant.
      payload:
        type: object
        additionalProperties: false
        required: [type, sub, tick, seq, cursor, hz, part, last, entities, resources]
        properties:
          type: {const: snapshot}
          sub: {$ref: '#/components/schemas/Sub'}
          tick: {type: integer}
          seq: {type: integer}
          cursor: {type: string, description: Use it only once the last part has come.}
          hz: {type: number, description: The world's ticks a second.}
          ack: {$ref: '#/components/schemas/Ack'}
          part: {type: integer, description: Counts from 0.}
          last: {type: boolean}
          warnings: {type: array, items: {type: string}, description: Names in a `where` that have no value. Never sent to a player.}
          entities: {type: array, items: {$ref: '#/components/schemas/Entity'}}
          resources: {type: object, description: 'Those asked for, in every part.'}
          grids: {type: object, description: 'By name, arrays of `{x, y, cells}`. The parts together cover each grid asked for.'}
      examples:
        - payload: {type: snapshot, sub: a, tick: 0, seq: 1, cursor: 1-5d41402abc4b2a76b971, hz: 60, part: 0, last: true,
                    entities: [{id: 1, tags: [mov], data: {x: 0}}], resources: {}}
    delta:
      summary: What has changed since the last snapshot or delta. Empty members are left out.
      payload:
        type: object
        additionalProperties: false
        required: [type, sub, tick, seq, cursor, size]
        properties:
          type: {const: delta}
          sub: {$ref: '#/components/schemas/Sub'}
          tick: {type: integer}
          seq: {type: integer}
          cursor: {type: string}
          ack: {$ref: '#/components/schemas/Ack'}
          size: {type: integer, description: How many entities match afterwards.}
          entered: {type: array, items: {$ref: '#/components/schemas/Entity'}}
          changed: {type: array, items: {$ref: '#/components/schemas/Change'}}
          left: {type: array, items: {type: integer}}
          resources: {type: object, description: Those that changed; null for one that was removed.}
          grids: {type: object, description: 'By name, arrays of `{x, y, cells}` that cover what changed.'}
          events: {type: array, items: {$ref: '#/components/schemas/Event'}}
      examples:
        - payload: {type: delta, sub: a, tick: 1, seq: 2, cursor: 2-7d793037a0760186574b, size: 1,
                    changed: [{id: 1, set: {x: 1}}], events: [{id: 1, tick: 1, name: moved, data: {who: ada}}]}
    clock:
      summary: >-
        The world's clock has started, stopped or changed its rate. Every socket is told. One that opens
        while the clock has failed is told after its first snapshot.
      payload:
        type: object
        additionalProperties: false
        required: [type, running, hz, failed, tick]
        properties:
          type: {const: clock}
          running: {type: boolean}
          hz: {type: number}
          failed: {type: boolean, description: Whether it stands still after a tick that failed.}
          tick: {type: integer, description: The world's tick at the change.}
      examples:
        - payload: {type: clock, running: false, hz: 60, failed: true, tick: 412}
    unsubscribed:
      summary: Nothing more comes for this subscription.
      payload:
        type: object
        additionalProperties: false
        required: [type, sub]
        properties:
          type: {const: unsubscribed}
          sub: {$ref: '#/components/schemas/Sub'}
      examples:
        - payload: {type: unsubscribed, sub: a}
    result:
      summary: A write has committed. The other members are those of its REST reply.
      payload:
        type: object
        additionalProperties: false
        required: [type, seq]
        properties:
          type: {const: result}
          ref: {$ref: '#/components/schemas/Ref'}
          seq: {type: integer}
          results: {type: array, items: {type: object}, description: 'Of a batch, or of the `ops` of ticks.'}
          value: {description: 'Of a call: the first that a handler returned, or null.'}
          tick: {type: integer, description: 'Of ticks, or the one that handled a call.'}
          logs: {type: array, items: {type: string}, description: 'Of ticks, as are the rest.'}
          errors: {type: array, items: {type: object}}
          warnings: {type: array, items: {type: string}}
          truncated: {type: array, items: {type: string}}
          rows: {type: array, items: {type: object}}
          stopped: {type: boolean}
      examples:
        - payload: {type: result, ref: 1, results: [{ids: [1]}], seq: 1}
    error:
      summary: A message was refused. With `sub`, that subscription has ended. The socket stays open.
      payload:
        type: object
        additionalProperties: false
        required: [type, status, code, detail]
        properties:
          type: {const: error}
          ref: {$ref: '#/components/schemas/Ref'}
          sub: {$ref: '#/components/schemas/Sub'}
          status: {type: integer}
          code: {type: string, description: As in the `Problem` schema of openapi.yaml.}
          detail: {type: string}
          field: {type: string}
          op: {type: integer}
          system: {type: string}
          module: {type: string}
          line: {type: integer}
          entity: {type: integer}
          tick: {type: integer}
          traceback: {type: string}
          seq: {type: integer, description: 'After a failed tick, this and the rest are as in a `result` of the ticks before it.'}
          results: {type: array, items: {type: object}}
          logs: {type: array, items: {type: string}}
          errors: {type: array, items: {type: object}}
          warnings: {type: array, items: {type: string}}
          truncated: {type: array, items: {type: string}}
          rows: {type: array, items: {type: object}}
          stopped: {type: boolean}
      examples:
        - payload: {type: error, ref: 2, status: 403, code: forbidden, detail: "no view of this token sends 'cheat'"}

  schemas:
    Sub:
      type: string
      maxLength: 128
      default: default
      description: The client's name for a subscription.
    Ref:
      type: [number, string]
      description: Comes back with the answer.
    Ack:
      type: [number, string]
      description: >-
        If asked for, the `ref` of the latest `emit` or `call` on this socket up to which all are handled
        or refused in this state. Absent until there is one.
    Names:
      type: [string, array]
      items: {type: string}
      description: An array, or one string separated by commas. In `resources` and `grids`, `*` means all.
    Near:
      type: object
      additionalProperties: false
      description: The area around `point`, around `entity`, or around every match of `query` and `where`.
      required: [radius]
      properties:
        point: {type: array, items: {type: number}, minItems: 2, maxItems: 3}
        entity: {type: integer}
        query: {type: string}
        where: {type: string}
        radius: {type: number, minimum: 0}
        sight: {type: string, description: 'A grid, whose closed cells hide what is in or behind them.'}
    Entity:
      type: object
      additionalProperties: false
      required: [id, tags, data]
      properties:
        id: {type: integer}
        tags: {type: array, items: {type: string}}
        data: {type: object}
        groups: {type: array, items: {type: [string, integer]}}
    Change:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: integer}
        tags: {type: array, items: {type: string}, description: The full new list.}
        groups: {type: array, items: {type: [string, integer]}, description: The full new list.}
        set: {type: object, description: Replaces whole top-level fields.}
        unset: {type: array, items: {type: string}}
    Event:
      type: object
      additionalProperties: false
      required: [id, tick, name, data]
      properties:
        id: {type: integer}
        tick: {type: integer}
        name: {type: string}
        data: {description: Any JSON value.}
